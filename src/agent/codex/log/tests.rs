//! What a line of shell does to which files.

use super::shell::Shell;
use crate::agent::codex::log;
use crate::testing::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use std::path::Path;

fn shell() -> Shell {
    Shell::new(Some("/p".into()), Path::new("/h"), Path::new("/c"))
}

/// What was done to files named `f`, as `Read /p/f, Run /h/f`.
fn described(shells: &[Shell]) -> String {
    let touches = shells.iter().flat_map(|shell| &shell.touches);
    let of_f = touches.filter(|touch| touch.path.ends_with("f"));
    let words: Vec<String> = of_f
        .map(|touch| format!("{:?} {}", touch.kind, touch.path.display()))
        .collect();
    words.join(", ").replace('\\', "/")
}

#[track_caller]
fn does(line: &str, expected: &str) {
    let mut shell = shell();
    shell.run_line(line);
    assert_eq!(described(&[shell]), expected, "{line}");
}

#[test]
fn a_path_is_found_however_it_is_spelled() {
    does("cat ~/f", "Read /h/f");
    does(
        "cat \"$HOME/a b/f\" 'c d'/f e\\ g/f",
        "Read /h/a b/f, Read /p/c d/f, Read /p/e g/f",
    );
    does("head -n 5 ${CODEX_HOME:-$HOME/.codex}/f", "Read /c/f");
    does("D=~/a; sed -n '1,9p' $D/f 2>/dev/null", "Read /h/a/f");
    does("cd a&&cd ../b;nl -ba f|less", "Read /p/b/f");
    does("(cd a && cat f); cat < f", "Read /p/a/f, Read /p/f");
    does("if true; then /bin/cat \\\n f; fi", "Read /p/f");
    does("bash -lc 'cd /a; tail f'; more f", "Read /a/f, Read /p/f");
}

#[test]
fn a_file_that_is_only_named_or_cannot_be_known_is_not_read() {
    does(
        "grep description: f; wc f; git diff f; echo cat f; echo 'a; cat f'",
        "",
    );
    does("cat {,/f", "Read /p/{,/f");
    does("cat */f {a,b}/f $UNSET/f $(pwd)/f `pwd`/f", "");
    does("cd $UNSET && cat f", "");
    does("true # cat f", "");
    does("python3 - <<'END'\ncat f\nEND\ncat a/f", "Read /p/a/f");
}

#[test]
fn a_script_is_run_directly_or_by_an_interpreter() {
    does("./f --help", "Run /p/f");
    does("A=1 timeout 30s python3.12 -u f other/f", "Run /p/f");
    does(
        "uv run --with pypdf scripts/f; uv run python f",
        "Run /p/scripts/f, Run /p/f",
    );
    does("bash -n f; python -m py_compile f; chmod +x f", "");
}

#[test]
fn a_file_is_written_by_a_redirection_tee_or_sed() {
    does("cat >f <<END\ntext\nEND", "Edit /p/f");
    does(
        "echo a >> f; echo a | tee -a f; sed -Ei.bak s/a/b/ f",
        "Edit /p/f, Edit /p/f, Edit /p/f",
    );
}

#[test]
fn the_commands_in_a_script_are_followed_each_in_its_own_folder() {
    let script = r#"await tools.exec_command({workdir: '/a', cmd: 'cat \'f\''});
        await tools.exec_command({"cmd": "cat \u0066"}); await tools.exec_command({cmd: `cat ${x}/f`})"#;
    let shells = log::follow_commands("exec", script, shell);
    assert_eq!(described(&shells), "Read /a/f, Read /p/f");
    assert!(log::follow_commands("spawn_agent", r#"{"cmd": "cat f"}"#, shell).is_empty());
}

#[test]
fn powershell_is_followed_with_the_paths_of_windows() {
    for (line, expected) in [
        (r"Get-Content -Raw -LiteralPath 'D:\a b\f'", "Read D:/a b/f"),
        (r"(gc .\new\f) | Select-Object -First 9", "Read C:/p/new/f"),
        (r#"$d = "$env:USERPROFILE\a"; type $d\f"#, "Read C:/h/a/f"),
        (
            r"Set-Location ..; & '.\a\f'; py.exe f",
            "Run C:/a/f, Run C:/f",
        ),
        (r"pwsh -ExecutionPolicy Bypass -File a\f", "Run C:/p/a/f"),
        (r"'text' | Set-Content f; Select-String x f", "Edit C:/p/f"),
    ] {
        let windows = || Shell::new(Some(r"C:\p".into()), Path::new(r"C:\h"), Path::new(r"C:\c"));
        let mut plain = windows();
        plain.run_line(line);
        assert_eq!(described(&[plain]), expected, "{line}");
        let mut wrapped = windows();
        wrapped.run(&[r"C:\bin\PowerShell.exe", "-NoProfile", "-Command", line].map(String::from));
        assert_eq!(described(&[wrapped]), expected, "{line}");
    }
}

fn junk() -> impl Strategy<Value = String> {
    let pieces = "cat |cd |sh -c |A=|$A|${|$(|'|\"|`|\\|<<|<|>|(|)|;|\n|~|/|..|f| |#|日|cmd:|}";
    let piece = select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn junk_after_a_command_leaves_it_found_and_gives_only_whole_paths(junk in junk()) {
        let mut followed = shell();
        followed.run_line(&format!("cat f; {junk}"));
        prop_assert_eq!(&followed.touches[0].path, Path::new("/p/f"));
        let mut shells = log::follow_commands("exec", &junk, shell);
        shells.push(followed);
        for touch in shells.iter().flat_map(|shell| &shell.touches) {
            prop_assert!(touch.path.has_root());
        }
    }

    #[test]
    fn any_folder_name_survives_quoting(name in "[^/\\\\\\x00.]{1,12}") {
        let file = format!("/a/{name}/f");
        let mut shell = shell();
        shell.run_line(&format!("cat {}", shell_words::quote(&file)));
        prop_assert_eq!(&shell.touches[0].path, Path::new(&file));
    }
}
