"""Generates the shelves for conformance.py: a home, a project and a managed folder, all decided by a seed."""

import json
import random
import subprocess
import time
from pathlib import Path
from typing import Any

import plugin_shelves

Json = dict[str, Any]

# Few enough that copies clash. The last line holds names that Claude Code has, reserves or refuses.
NAMES = [
    *"deploy Deploy lint lint-all lint_all lint.v2 s10 s2 _draft .hidden notes ship pdf ns:tool café 翻訳 zeta".split(),
    *["two words", "simplify", "init", "loop", "claude-api", "debug", "synced", "anthropic-skills", "a<b"],
]
ALIASES = ["ship", "go", "quick.fix", "日本", "two words", "help", "init", "lint", "it's", "a:b"]
WORDS = "builds checks the a release notes for each branch when asked about tables charts and reports quickly".split()
ODD_WORDS = ["日本語の説明", "한국어", "🚀", "👩🏽‍💻", "⚠️", "naïve", "e\u0301", "<tag>", "a&b", "x\u200by", "—", "50%"]
DESCRIPTIONS = [
    *["description: {}"] * 8,
    'description: "{}"',
    "description: '{}'",
    "description: Use when: {}",
    "description: [draft] {}",
    "description: {} #12 and more",
    "description: {} --- and more",
    "description: >\n  {}\n  folded",
    "description: |-\n  {}\n\n  kept",
    "description: {}\n  goes on",
    'description: "tab\\t \\e[1m{}"',
    "description: first\ndescription: {}",
    'description: "open {}',
    "description:\n  - {}",
    "description: 1.50",
    "summary: {}",
]
FIELDS = [
    *["disable-model-invocation: " + value for value in ["true", "'yes'", "false", "true # why"]],
    *["paths: " + value for value in ["src/**", '"**"', "[a.md, b.md]", "*.rs"]],
    *["when_to_use: " + value for value in ["on request", ">\n  now and then", "[a, b]", "if: asked"]],
    *["user-invocable: false", "argument-hint: [file] [mode]", "allowed-tools: Read, Grep", "metadata:\n\tkey: 1"],
]
# Each has places for a name and a description. The last four do not load.
SCRIPTS = [
    *["export const meta = {{ name: {}, description: {} }}\nreturn 1\n"] * 6,
    "// A note.\nexport const meta = {{\n  'name': {},\n  description: {},\n  whenToUse: `on\n<request>`,\n}};\n",
    "export const meta = {{ name: {}, phases: [{{ title: 'a', n: -1 }},], /* why */ description: {} }}\n",
    "const a = 1\nexport const meta = {{ name: {}, description: {} }}\n",
    "export const meta = {{ name: {}, description: {} + '!' }}\n",
    "export const meta = {{ name: {}, summary: {} }}\n",
    "export const meta = {{ name: {}, description: {}, steps }}\n",
]
MODELS = "opus sonnet haiku opus[1m] claude-sonnet-4-5 claude-opus-4-6[1m] claude-haiku-4-5 claude-opus-4-7".split()
MODEL_VARIABLES = ["ANTHROPIC_DEFAULT_MODEL", *[f"ANTHROPIC_DEFAULT_{kind}_MODEL" for kind in ["OPUS", "SONNET", "HAIKU"]]]
PINNED_MODELS = ["claude-sonnet-4-6", "claude-opus-4-6", "claude-haiku-4-5"]
STATES = ["on", "name-only", "user-invocable-only", "off"]
DENIALS = ["Skill(deploy)", "Skill(lint *)", "Skill(kit:*)", "Bash(rm *)"] * 3 + ["Skill", "Skill(*)"]
VARIABLES = [
    *[("SLASH_COMMAND_TOOL_CHAR_BUDGET", columns) for columns in ["7000", "9e3", "12,000", "junk"]],
    *[(f"CLAUDE_CODE_DISABLE_{part}", "1") for part in ["1M_CONTEXT", "BUNDLED_SKILLS", "CRON", "POLICY_SKILLS"]],
    ("ANTHROPIC_MODEL", "claude-sonnet-4-6"),
    ("CLAUDE_CODE_DISABLE_WORKFLOWS", "1"),
    ("CLAUDE_CODE_WORKFLOWS", "false"),
]


class Shelf:
    """Writes itself under `root`. Both programs are to start in `cwd`, with `flags` and `variables`."""

    def __init__(self, root: Path, seed: str) -> None:
        self.seed = seed
        self.dice = random.Random(seed)
        self.root = root
        self.home = root / "home"
        self.managed = root / "managed"
        self.flags: list[str] = []
        self.variables = dict(self.some(VARIABLES, 2)) if self.chance(0.3) else {}
        self.profile = self.home / ".claude"
        if self.chance(0.1):
            self.profile = root / "profile"
            self.variables["CLAUDE_CONFIG_DIR"] = str(self.profile)
        for folder in [self.home, self.profile, self.managed]:
            folder.mkdir(parents=True, exist_ok=True)
        self.names: list[str] = []
        # Whether the listing depends on the order in which the file system gives a folder's files.
        self.follows_disk_order = False
        self.wordy = self.chance(0.4)
        self.fill(self.profile, 12)
        projects = self.project()
        if self.chance(0.25):
            self.fill(self.managed / ".claude", 4)
        if self.chance(0.3):
            for name in self.some(["extra", "more"], 2):
                self.fill(root / name / ".claude", 5)
                self.flags += ["--add-dir", str(root / name)]
        if self.chance(0.4):
            self.flags += ["--model", self.dice.choice(MODELS)]
        self.links()
        plugins = plugin_shelves.installed(self) if self.chance(0.55) else []
        loose_plugins = plugin_shelves.loose(self) if self.chance(0.3) else []
        self.settings(projects, plugins, loose_plugins)
        self.profile_file(projects)
        self.model_sources()

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def some(self, items: list[Any], most: int) -> list[Any]:
        return self.dice.sample(items, self.dice.randint(0, min(most, len(items))))

    def write(self, path: Path, content: str | Json) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=2)).encode())

    def prose(self) -> str:
        length = self.dice.choice([20, 60, 150, 320] if self.wordy else [2, 6, 25])
        words = WORDS * 4
        if self.chance(0.3):
            words += ODD_WORDS
        return " ".join(["Handles", *self.dice.choices(words, k=length)])

    def document(self) -> str:
        body = self.dice.choice(["# A title\n\nSteps.\n", f"\n{self.prose()}\n", ""])
        lines = [self.dice.choice(DESCRIPTIONS).format(self.prose())]
        if self.chance(0.45):
            lines += self.some(FIELDS, 2)
        if self.chance(0.25):
            lines.append(f"name: {self.dice.choice(ALIASES)}")
        self.dice.shuffle(lines)
        text = body if self.chance(0.06) else "\n".join(["---", *lines, "---", body])
        text = self.dice.choice([""] * 18 + ["\ufeff", "\n"]) + text
        return text.replace("\n", "\r\n") if self.chance(0.12) else text

    def fill(self, folder: Path, most: int, prefix: str = "", names: list[str] = NAMES) -> None:
        """Writes up to `most` skills, a third as many commands, and perhaps workflows."""
        folder.mkdir(parents=True, exist_ok=True)
        for name in self.some(names, most):
            self.write(folder / "skills" / name / "SKILL.md", self.document())
            self.names.append(prefix + name)
        for name in self.some(names + ["git/commit", "git/push", "a/b/c"], most // 3):
            self.write(folder / "commands" / f"{name}.md", self.document())
            self.names.append(prefix + name.replace("/", ":"))
        if self.chance(0.3):
            self.workflows(folder / "workflows", prefix, names)

    def workflows(self, folder: Path, prefix: str, names: list[str]) -> None:
        chosen = self.dice.choices([*names, "sweep", "kit:pdf"], k=self.dice.choice([1, 1, 3]))
        if len(chosen) > 1 and (prefix or len(set(chosen)) < len(chosen)):
            self.follows_disk_order = True
        for number, name in enumerate(chosen):
            script = self.dice.choice(SCRIPTS).format(json.dumps(name), json.dumps(self.prose()))
            self.write(folder / f"flow{number}{self.dice.choice(['.js'] * 9 + ['.mjs'])}", script)
            self.names.append(prefix + name)

    def git(self, folder: Path, *arguments: str) -> None:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        variables = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(self.home), "GIT_CONFIG_NOSYSTEM": "1"}
        subprocess.run(["git", *identity, *arguments], cwd=folder, env=variables, check=True, capture_output=True)

    def project(self) -> list[Path]:
        """Chooses `cwd`, and returns the folders whose settings could count."""
        top = self.home / "code/app"
        top.mkdir(parents=True)
        layout = self.dice.choice(["root", "root", "subfolder", "subfolder", "worktree", "no git", "home"])
        if layout != "no git":
            self.git(top, "init")
        self.cwd = {"home": self.home, "worktree": self.home / "code/tree", "root": top}.get(layout, top / "web/ui")
        if layout == "worktree":
            self.git(top, "commit", "--allow-empty", "--message", "first")
            self.git(top, "worktree", "add", str(self.cwd))
        self.cwd.mkdir(parents=True, exist_ok=True)
        folders = list(dict.fromkeys([top, top.parent, top / "web", self.cwd]))
        for folder in folders:
            if folder != self.home and self.chance(0.7):
                self.fill(folder / ".claude", 6)
        return folders

    def links(self) -> None:
        skills = self.profile / "skills"
        self.write(self.root / "store/kept/SKILL.md", self.document())
        targets = [self.root / "store/kept", self.root / "store/gone", *sorted(skills.glob("*"))[:2]]
        for name in self.some(["a-link", "m-link", "z-link"], 2):
            folder = self.dice.choice([skills, self.cwd / ".claude/skills"])
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(self.dice.choice(targets))
            self.names.append(name)

    def layer(self, plugins: list[str]) -> Json:
        """The contents of one settings file."""
        names = self.some(self.names + ["dataviz", "run", "init", "review"], 4)
        choices: list[tuple[float, str, Any]] = [
            (0.7, "skillOverrides", {name: self.dice.choice(STATES) for name in names}),
            (0.4, "enabledPlugins", {plugin: self.chance(0.6) for plugin in self.some(plugins, 2)}),
            (0.15, "permissions", {"deny": [self.dice.choice(DENIALS)]}),
            (0.15, "model", self.dice.choice(MODELS)),
            (0.15, "skillListingBudgetFraction", self.dice.choice([0.0025, 0.003, 0.004, 0.02])),
            (0.08, "skillListingMaxDescChars", self.dice.choice([40, 300, 2000])),
            (0.04, "disableBundledSkills", self.chance(0.7)),
            (0.03, "disableWorkflows", self.chance(0.7)),
            (0.03, "enableWorkflows", self.chance(0.3)),
            (0.04, "env", dict([self.dice.choice(VARIABLES[:4])])),
        ]
        return {key: value for share, key, value in choices if self.chance(share)}

    def settings(self, projects: list[Path], plugins: list[str], loose_plugins: list[str]) -> None:
        files = [folder / ".claude" / name for folder in projects for name in ["settings.json", "settings.local.json"]]
        layers = {path: self.layer(plugins + loose_plugins) for path in files if self.chance(0.35)}
        layers[self.profile / "settings.json"] = self.layer([]) | {"enabledPlugins": dict.fromkeys(plugins, True)}
        for path, layer in layers.items():
            flaws: list[Json] = [{"model": 5}, {"skillOverrides": {"x": "disabled"}}, {"cleanupPeriodDays": "x"}]
            flaw = self.dice.choice(flaws)
            text = json.dumps(layer)
            spoilt = [json.dumps(layer | flaw), "// note\n" + text, text[:-1] + ",}", "\ufeff" + text]
            self.write(path, self.dice.choice(spoilt) if self.chance(0.12) else text)
        for name in ["managed-settings.json", "managed-settings.d/10-team.json"]:
            if self.chance(0.15):
                policy: Json = {"strictPluginOnlyCustomization": ["skills"]} if self.chance(0.15) else {}
                if self.chance(0.2):
                    sources = [{"source": "hostPattern", "hostPattern": "invalid$"}, {"source": "skills-dir"}]
                    policy[self.dice.choice(["strictKnownMarketplaces", "blockedMarketplaces"])] = self.some(sources, 2)
                self.write(self.managed / name, self.layer(plugins) | policy)

    def model_sources(self) -> None:
        """Variables, a main agent and a policy that choose the model, and with it the budget."""
        if self.chance(0.3):
            self.variables |= {name: self.dice.choice(PINNED_MODELS) for name in self.some(MODEL_VARIABLES, 2)}
        policy: Json = {}
        if self.chance(0.15):
            model = self.dice.choice([*PINNED_MODELS, "sonnet", "inherit"])
            agent = f"---\nname: main\ndescription: Leads.\nmodel: {model}\n---\nLead.\n"
            self.write(self.dice.choice([self.profile, self.cwd / ".claude"]) / "agents/main.md", agent)
            policy["agent"] = "main"
        if self.chance(0.12):
            policy["availableModels"] = self.dice.sample([*PINNED_MODELS, "sonnet", "opus"], 2)
            policy["enforceAvailableModels"] = self.chance(0.6)
        if policy:
            self.write(self.managed / "managed-settings.d/20-model.json", policy)

    def profile_file(self, projects: list[Path]) -> None:
        """The trusted folders, and the use counts that decide who keeps a description when the budget is short."""
        trusted = {str(folder): {"hasTrustDialogAccepted": True} for folder in projects if self.chance(0.6)}
        usage = {}
        for name in self.some(self.names, 10):
            last = time.time() - self.dice.uniform(0, 40) * 86_400
            usage[name] = {"usageCount": self.dice.randint(1, 30), "lastUsedAt": int(last * 1000)}
        beside = self.profile if "CLAUDE_CONFIG_DIR" in self.variables else self.home
        self.write(beside / ".claude.json", {"skillUsage": usage, "projects": trusted})
