# Bash splits words at ":", "@" and "=", which belong to names such as office:pdf and @web. So the
# line is split again at spaces only, and what bash takes as typed already is cut from the answers.
_skillshelf() {
    local line=${COMP_LINE:0:COMP_POINT} word=$2
    if [[ $line == *[:@=]* ]]; then
        local COMP_WORDS COMP_CWORD
        # shellcheck disable=SC2162 # A space after a backslash belongs to its word.
        read -a COMP_WORDS <<< "$line"
        [[ $line == *' ' ]] && COMP_WORDS+=('')
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        word=${COMP_WORDS[COMP_CWORD]#[\'\"]}
    fi
    _clap_complete_skillshelf "$1" "$word"
    COMPREPLY=("${COMPREPLY[@]#"${word%"$2"}"}")
}
complete -o nospace -o bashdefault -F _skillshelf skillshelf
