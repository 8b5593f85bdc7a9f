# As a file in $fpath, this script is the completion function itself on the first Tab.
if [[ $funcstack[1] == _skillshelf ]]; then
    _clap_dynamic_completer_skillshelf
fi
