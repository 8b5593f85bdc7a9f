//! The table of rules. Their names are stable, and docs/reference/rules.md is made from it.

use serde::Serialize;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// Declares `Rule` from a table, so that a rule is added in one line: its variant, its name, its
/// usual level, and its line in the manual.
macro_rules! rules {
    ($($group:literal { $($rule:ident $name:literal $level:ident $about:literal)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule { $($($rule,)*)* }

        impl Rule {
            pub const ALL: &[Rule] = &[$($(Rule::$rule,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Rule::$rule => $name,)*)* }
            }

            /// Its usual level.
            pub fn level(self) -> Severity {
                match self { $($(Rule::$rule => Severity::$level,)*)* }
            }

            pub fn group(self) -> &'static str {
                match self { $($(Rule::$rule => $group,)*)* }
            }

            pub fn about(self) -> &'static str {
                match self { $($(Rule::$rule => $about,)*)* }
            }
        }
    };
}

rules! {
    "Does not load" {
        WrongCase "wrong-case" Error "The file is `skill.md`, not `SKILL.md`. A warning on a disk that ignores case, where it loads. Can be fixed."
        LooseFile "loose-file" Warning "A skill's Markdown file lies in the skills folder itself."
        TooDeep "too-deep" Warning "A skill lies too deep, by up to three folders."
        AgentsOnly "agents-only" Note "A skill is only in `.agents/skills`. Silent if it is archived."
        DanglingLink "dangling-link" Error "A link leads to nothing. Can be fixed, unless it leads to another drive or stands for a whole folder of skills."
        RefusedName "refused-name" Error "The name is reserved, or holds a character that Claude Code refuses."
        TooLarge "too-large" Error "The file or its frontmatter is past a limit."
        Unreadable "unreadable" Error "A skill's file cannot be read, or a folder or file that may hold or name skills. A warning for an archive or another agent's folder."
        LinkAsText "link-as-text" Error "git checked a link out as a text file that holds its target."
        WorkflowMeta "workflow-meta" Warning "A script in `workflows/` does not start with a plain `meta` that has a name and a description."
        PluginMissing "plugin-missing" Error "A plugin's folder, manifest or marketplace is gone or damaged. A note if the plugin is off."
        PluginRejected "plugin-rejected" Error "Claude Code refuses a plugin for a field of its manifest, or a malformed hook. A note if the plugin is off."
        PluginDependency "plugin-dependency" Error "A plugin needs another that is missing, off, broken or of the wrong version."
        PluginKeptOut "plugin-kept-out" Note "A plugin gives way to one of its name, is forbidden by policy, or lies in a project that is not trusted."
    }
    "Loads wrong" {
        FrontmatterMisplaced "frontmatter-misplaced" Error "The frontmatter does not start on line 1, or is never closed."
        YamlBroken "yaml-broken" Error "The frontmatter cannot be parsed, so every field is lost."
        YamlRescued "yaml-rescued" Warning "The frontmatter is not YAML, and loads only because Claude Code repairs it."
        CutByFence "cut-by-fence" Warning "A `---` inside the frontmatter ends it early. An error if `disable-model-invocation` or every field is lost."
        CutByComment "cut-by-comment" Warning "A ` #` turns the rest of the description into a comment."
        CutByCap "cut-by-cap" Warning "The description is longer than the listing allows."
        NoDescription "no-description" Warning "There is no description. A note for a command, or a skill that only the user calls."
        NearMissKey "near-miss-key" Warning "A key is nearly a known field, and is ignored."
        JunkBoolean "junk-boolean" Warning "A boolean field holds something else, which counts as false."
        Utf16 "utf-16" Error "The file is UTF-16, which Claude Code reads as garbage."
        Uncallable "uncallable" Warning "It is closed to both the user and the model."
        NewerField "newer-field" Warning "It uses something newer than the Claude Code in your transcripts."
    }
    "Too heavy" {
        LongBody "long-body" Note "The body is past 500 lines or 5,000 tokens."
        DescriptionDropped "description-dropped" Warning "The budget leaves no room for the description."
    }
    "Dangling" {
        DanglingRoute "dangling-route" Warning "It sends the reader to a skill that is absent, archived or off."
        MissingFile "missing-file" Warning "It sends the reader to a file that is not there, or runs a script that it lacks. A note if git ignores the file or a set-up script makes it."
        ManifestPath "manifest-path" Warning "A path in a plugin's manifest or marketplace entry leads nowhere, or out of the plugin."
        MissingCommand "missing-command" Warning "CLAUDE.md or AGENTS.md advertises a slash command that nothing provides."
        MissingPreload "missing-preload" Warning "A subagent preloads a skill that it cannot get."
    }
    "Twice" {
        DuplicateName "duplicate-name" Warning "One name is in two places. A note if the copies are the same, or both run."
        SimilarDescriptions "similar-descriptions" Note "Descriptions are so alike that the model may confuse them."
    }
    "Drift" {
        PluginBehind "plugin-behind" Warning "An installed plugin is behind its marketplace's copy."
        SourceDiffers "source-differs" Warning "A skill differs from its namesake in a source folder."
        NotInstalled "not-installed" Note "A source folder has skills that are not installed."
        LockMismatch "lock-mismatch" Warning "A skill no longer matches `skills-lock.json`."
        LockOrphan "lock-orphan" Warning "A lock entry has no skill. A note for the global lock."
        UnreadableSource "unreadable-source" Warning "A lock file or a source folder cannot be read."
    }
    "Settings" {
        VoidSettings "void-settings" Error "Claude Code ignores a settings file."
        ListingDiffers "listing-differs" Warning "The project's latest session was sent another listing than the one predicted, or ran a model with another budget."
        UselessOverride "useless-override" Warning "An override does nothing. One for an unknown name is a note."
    }
    "Trust" {
        ToolGrant "tool-grant" Note "`allowed-tools` approves tools in advance."
        BlanketBash "blanket-bash" Warning "A project's skill approves every shell command."
        ShellLine "shell-line" Note "The body runs shell commands as it loads."
        SkillHooks "skill-hooks" Note "The skill brings hooks."
        Scripts "scripts" Note "The skill brings scripts."
    }
    "Agent Skills standard (with --standard)" {
        StandardYaml "standard-yaml" Error "The frontmatter is missing, or is not the plain YAML that the reference validator reads."
        StandardName "standard-name" Error "`name` is missing, malformed, or not the folder's name."
        StandardLength "standard-length" Error "`description` is missing or over 1,024 characters, or `compatibility` is over 500."
        StandardField "standard-field" Error "A field is not in the standard, or `compatibility` is not a text."
    }
}

/// The rules of `check`, as a Markdown table for each group.
pub fn rules() -> String {
    let groups = Rule::ALL.chunk_by(|a, b| a.group() == b.group());
    let tables: Vec<String> = groups.map(rule_table).collect();
    tables.join("\n")
}

fn rule_table(rules: &[Rule]) -> String {
    let mut table = format!("## {}\n\n", rules[0].group());
    table += "| Rule | Level | Fires when |\n|---|---|---|\n";
    for rule in rules {
        let level = rule.level();
        table += &format!("| `{}` | {level} | {} |\n", rule.name(), rule.about());
    }
    table
}
