"""Awkward random shelves for Codex, Gemini CLI, opencode and Copilot CLI. The same seed gives the same shelf."""

import json
import os
import random
from pathlib import Path
from typing import Any

WORDS = "plan ship the a of when notes tables über 東京 🧭 <b> R&D \"so\" don't 50% a/b (beta) x=1 C#".split()
STEMS = ["ship", "Ship", "notes", "pdf", "x", "x-y", "x_y", "x.y", "9", "10", "_own", "naïve", "two words", "a&b", "it's"]
BUNDLED = ["skill-creator", "imagegen", "customize-opencode", "github-pr-media"]
FIELDS = [
    "disable-model-invocation: true",
    "disable-model-invocation: false",
    "disable-model-invocation: yes",
    "user-invocable: false",
    "argument-hint: [file]",
    "argument-hint: [from] [to]",
    "argument-hint: <time: 7d>",
    "argument-hint:",
    "allowed-tools: Bash(git add:*), Read",
    "allowed-tools:\n  - Read\n  - Grep",
    "allowed-tools: 3",
    "when_to_use: Before: a release",
    "metadata:\n  version: 1.0\n  name: inner",
    "metadata: plain",
    "license: a\nlicense: b",
    "description: a second one",
    "tags: [a, @b]",
    "note: *star",
    "note: open:",
    "# a comment",
    "metadata:\n\tauthor: me",
    "allowed-tools:\n\t- Read",
    "\tindented: by a tab",
]
POLICIES = [
    "policy:\n  allow_implicit_invocation: false\n",
    "policy: {allow_implicit_invocation: false, products: [CODEX]}\n",
    "policy:\n  allow_implicit_invocation: no\n",
    "policy:\n  products: [atlas]\n",
    "policy:\n  products: [other]\n",
    "interface:\n  display_name: [a]\npolicy:\n  allow_implicit_invocation: false\n",
    "dependencies:\n  tools:\n    - type: mcp\npolicy:\n  allow_implicit_invocation: false\n",
]
FOLDERS = [".agents", ".claude", ".codex", ".gemini", ".github", ".opencode"]
HOME_FOLDERS = [".agents", ".claude", ".codex", ".gemini", ".copilot", ".config/opencode", ".opencode"]
OWN_FOLDERS = {"codex": ".codex", "gemini": ".gemini", "copilot": ".copilot", "opencode": ".config/opencode"}


class AgentShelf:
    """A home, a project and an /etc under `root`, with skills in every agent's folders and one agent's settings."""

    def __init__(self, root: Path, agent: str, seed: str) -> None:
        self.random = random.Random(seed)
        self.root, self.agent = root, agent
        self.home, self.etc, self.away = root / "home", root / "etc", root / "away"
        self.repo = (self.home if self.odds(0.5) else root) / "code/shop"
        self.cwd = self.pick([self.repo, self.repo, self.repo / "web", self.repo / "web/src"])
        self.own = self.home / OWN_FOLDERS[agent]
        self.variables: dict[str, str] = {}
        self.flags: list[str] = []
        self.skills: list[tuple[Path, str]] = []
        for folder in [self.own, self.cwd, self.etc]:
            folder.mkdir(parents=True)
        if self.odds(0.8):
            self.write(self.repo / ".git/HEAD", "ref: refs/heads/main\n")
            for name in ["objects", "refs"]:
                (self.repo / ".git" / name).mkdir()
        self.fill()
        {"codex": self.codex, "gemini": self.gemini, "opencode": self.opencode, "copilot": self.copilot}[agent]()

    def odds(self, chance: float) -> bool:
        return self.random.random() < chance

    def pick(self, choices: list[Any]) -> Any:
        return self.random.choice(choices)

    def write(self, path: Path, text: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="surrogateescape"))

    def link(self, path: Path, target: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(self.pick([target, os.path.relpath(target, path.parent.resolve())]))

    def name(self) -> str:
        if self.odds(0.03):
            return str(self.pick(BUNDLED))
        return str(self.pick(STEMS) + self.pick(["", *[f"-{self.random.randrange(900)}"] * 6]))

    def names(self, most: int) -> list[str]:
        known = [name for _, name in self.skills] + BUNDLED
        return self.random.choices(known, k=self.random.randint(0, most))

    def description(self) -> str:
        words = ["For", *self.random.choices(WORDS, k=self.pick([2, 6, 15, 30, 30, 60, 240, 330]))]
        text = " ".join(words)
        awkward = [
            json.dumps(f" {text}\n\u00a0end "),
            "'" + text.replace("'", "''") + "'",
            self.pick([">", ">-", "|", "|+"]) + "\n  " + "\n  ".join(words),
            "\n  ".join(words),
            f"Use when: {text}",
            f"Use when: this\n  {text}",
            f'"Quoted" {text}',
            f'"Wrapped\nat column 0 {len(text)}"',
            f"[draft] {text}",
            f"{text} # aside",
            f"{text} --- and on",
            self.pick(["", '""', "2.50", "true", "[a, b]", "~"]),
        ]
        return str(self.pick(awkward)) if self.odds(0.35) else text

    def text(self, name: str | None) -> str:
        lines = [f"name: {name}"] if name else []
        lines += [f"description: {self.description()}"] if self.odds(0.95) else []
        lines += [self.pick(FIELDS)] if self.odds(0.3) else []
        text = "\n".join(["---", *lines, "---", "# Title", "", "Step one.", "- Step two.", ""])
        saved_oddly = [
            "\ufeff" + text,
            "\n" + text,
            text.replace("\n", "\r\n"),
            text.replace("---\n", "--- \n"),
            text + "\udcff",
            text.split("\n# Title")[0],
            "No frontmatter.\n",
        ]
        return str(self.pick(saved_oddly)) if self.odds(0.12) else text

    def skill(self, folder: Path) -> None:
        if os.path.lexists(folder / "SKILL.md"):
            return
        name = self.pick([None, self.name(), "tool:part", "n" * 64, "n" * 65]) if self.odds(0.15) else folder.name
        self.write(folder / "SKILL.md", self.text(name))
        if self.odds(0.1):
            self.write(folder / "agents/openai.yaml", self.pick(POLICIES))
        self.skills.append((folder, name or folder.name))

    def fill(self) -> None:
        bases = [self.repo.parent, self.repo, self.repo / "web", self.repo / "web/src"]
        roots = [base / name / "skills" for base in bases for name in FOLDERS if self.odds(0.3)]
        roots += [self.home / name / "skills" for name in HOME_FOLDERS if self.odds(0.7)]
        for number, root in enumerate(roots):
            if self.odds(0.08):
                (self.away / f"root{number}").mkdir(parents=True)
                self.link(root, self.away / f"root{number}")
        roots += [self.own / "skills"] * 5
        sizes = [3, 20, 60, 150, 400] + ([1200] if self.agent in ["codex", "copilot"] else [])
        for number in range(self.pick(sizes)):
            self.entry(self.pick(roots), self.away / str(number))
        if self.odds(0.1):
            self.skill(self.pick(roots))

    def entry(self, root: Path, away: Path) -> None:
        place = root / self.name()
        if os.path.lexists(place):
            return
        match self.pick(["plain"] * 24 + ["deep", "nested", "dot", "link", "twice", "file", "plugin", "dead"]):
            case "plain":
                self.skill(place)
            case "deep":
                self.skill(place.joinpath(*["in"] * self.random.randrange(7), self.name()))
            case "nested":
                self.skill(place)
                self.skill(place / "node_modules" / self.name())
            case "dot":
                self.skill(root / f".{self.name()}")
            case "link":
                self.skill(target := away / self.name())
                self.link(place, self.pick([target, away]))
            case "twice" if self.skills:
                self.link(place, self.pick(self.skills)[0])
            case "file":
                self.skill(away)
                self.link(place / "SKILL.md", away / "SKILL.md")
            case "plugin":
                self.write(place / ".claude-plugin/plugin.json", self.pick(['{"name": "kit"}', "{}", "{"]))
                self.skill(place / "skills" / self.name())
            case "dead":
                self.link(place, away)

    def several(self, folder: Path) -> None:
        for _ in range(self.pick([1, 1, 3])):
            self.skill(folder / self.name())

    def codex(self) -> None:
        if self.odds(0.3):
            self.several(self.etc / "codex/skills")
        if self.odds(0.15):
            self.write(self.etc / "codex/config.toml", "\n".join(self.codex_settings()))
        lines = self.codex_settings()
        for name in self.random.sample(["tools", "docs", "zip"], self.pick([0, 0, 1, 3])):
            market = self.pick(["main", "other"])
            for version in self.random.sample(["0.9.0", "0.10.0", "local"], self.pick([1, 2])):
                folder = self.own / "plugins/cache" / market / name / version
                manifest = {"name": name} | self.pick([{}, {}, {"skills": "./more"}])
                self.write(folder / ".codex-plugin/plugin.json", json.dumps(manifest))
                for skills in ["skills", "more"]:
                    self.several(folder / skills)
            lines += [f'[plugins."{name}@{market}"]', self.pick(["enabled = true", "enabled = true", "enabled = false", ""])]
        for folder, name in self.random.choices(self.skills, k=self.pick([0, 3, 8]) if self.skills else 0):
            file = folder / "SKILL.md"
            choices = [("name", name), ("path", file), ("path", folder), ("path", os.path.relpath(file, self.own))]
            key, value = self.pick(choices)
            value = json.dumps(str(value), ensure_ascii=False)
            lines += ["[[skills.config]]", f"{key} = {value}", f"enabled = {json.dumps(self.odds(0.2))}"]
        if self.odds(0.5):
            lines += [f'[projects."{self.repo}"]', f'trust_level = "{self.pick(["trusted", "trusted", "untrusted"])}"']
        self.write(self.own / "config.toml", "\n".join(lines))
        if self.odds(0.4):
            self.write(self.pick([self.repo, self.cwd]) / ".codex/config.toml", "\n".join(self.codex_settings()))

    def codex_settings(self) -> list[str]:
        models = ["gpt-5.5", "gpt-6.1-sol", "vendor/gpt-6.2-sol", "gpt-daybreak-red-latest", "gpt-6-luna-mini", "local"]
        settings = [
            (0.5, f'model = "{self.pick(models)}"'),
            (0.2, f"model_context_window = {self.pick([20_000, 100_000, 2_000_000])}"),
            (0.6, f"features.omit_skill_descriptions = {json.dumps(self.odds(0.15))}"),
            (0.3, f"skills.max_context_tokens = {self.pick([12, 60, 300, 1500, 99_000])}"),
            (0.15, "skills.bundled.enabled = false"),
            (0.03, "skills.include_instructions = false"),
        ]
        return [line for chance, line in settings if self.odds(chance)]

    def gemini(self) -> None:
        # Without trust it does not run headless, so the choice is only of how it is given.
        rule = self.pick([{str(self.repo): "TRUST_FOLDER"}, {str(self.repo.parent / "other"): "TRUST_PARENT"}])
        self.write(self.own / "trustedFolders.json", json.dumps({str(self.root): "DO_NOT_TRUST"} | rule))
        signed_in = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
        disabled = [self.pick([name, name.upper()]) for name in self.names(5)]
        self.write(self.own / "settings.json", "// mine\n" + json.dumps(signed_in | {"skills": {"disabled": disabled}}))
        for file in [self.cwd / ".gemini/settings.json", self.etc / "gemini-cli/settings.json"]:
            if self.odds(0.4):
                self.write(file, json.dumps({"skills": {"disabled": self.names(4)}}))
        rules = {}
        for name in self.random.sample(["lint", "cloud"], self.pick([0, 1, 2])):
            self.write(self.own / f"extensions/{name}/gemini-extension.json", json.dumps({"name": name, "version": "1"}))
            self.several(self.own / f"extensions/{name}/skills")
            rules[name] = {"overrides": self.pick([[], [f"!{self.root}/*"], [f"!{self.root}/*", f"{self.repo}/"]])}
        self.write(self.own / "extensions/extension-enablement.json", json.dumps(rules))

    def opencode(self) -> None:
        self.several(self.pick([self.own, self.repo / ".opencode"]) / "skill")
        self.several(self.home / "extra")
        places = [self.own, self.own, self.repo, self.cwd, self.repo / ".opencode", self.etc / "opencode"]
        for place in self.random.sample(places, self.pick([1, 2, 4])):
            patterns = self.names(6) + self.random.sample(["x*", "*-1??", "ship*", "two *"], self.pick([0, 1]))
            rules = {pattern: self.pick(["deny", "deny", "ask", "allow"]) for pattern in patterns}
            permission = self.pick([{"skill": rules}] * 6 + [{"skill": rules, "*": "allow"}, {"skill": "allow"}])
            config = self.pick([{"permission": permission}] * 3 + [{"agent": {"build": {"permission": permission}}}])
            config |= {"skills": {"paths": ["~/extra"]}} if self.odds(0.3) else {}
            text = json.dumps({"$schema": "https://opencode.ai/config.json"} | config)[:-1] + ", /* mine */ }"
            self.write(place / self.pick(["opencode.json", "opencode.jsonc"]), text)
        if self.odds(0.3):
            self.variables["OPENCODE_DISABLE_" + self.pick(["CLAUDE_CODE", "EXTERNAL_SKILLS", "PROJECT_CONFIG"])] = "1"

    def copilot(self) -> None:
        for _ in range(self.pick([0, 3, 9])):
            text = self.pick([self.text(None), self.text(self.name()), "Run the checks.\n"])
            self.write(self.pick([self.repo, self.cwd]) / f".claude/commands/{self.name()}.md", text)
        settings: dict[str, Any] = {"disabledSkills": self.names(6)}
        if self.odds(0.3):
            self.several(self.home / "added")
            settings["skillDirectories"] = [str(self.home / "added")]
        plugins = []
        for name in self.random.sample(["lint", "cloud", "zip"], self.pick([0, 0, 1, 3])):
            folder, market = self.own / "installed-plugins" / name, self.pick(["", "main"])
            self.write(folder / self.pick(["plugin.json", ".claude-plugin/plugin.json"]), json.dumps({"name": name}))
            self.several(folder / "skills")
            self.skill(folder / "skills" / self.pick(["shared", *self.names(1)]).replace("/", "-"))
            self.write(folder / f"commands/{self.name()}.md", self.text(None))
            record: dict[str, Any] = {"name": name, "marketplace": market, "installed_at": "2026-01-01T00:00:00Z"}
            record |= {} if market else {"source": {"source": "local", "path": str(self.away / name)}}
            plugins.append(record | {"cache_path": str(folder), "enabled": self.odds(0.8)})
            if market:
                settings.setdefault("enabledPlugins", {})[f"{name}@{market}"] = self.odds(0.8)
        self.write(self.own / "config.json", json.dumps({"installedPlugins": plugins}))
        self.write(self.own / "settings.json", "// mine\n" + json.dumps(settings)[:-1] + ",}")
        if self.odds(0.3):
            for name in "ab":
                self.several(self.away / name)
            self.variables["COPILOT_SKILLS_DIRS"] = f"{self.away}/a,{self.away}/b"
        if self.odds(0.3):
            self.variables["SKILL_CHAR_BUDGET"] = str(self.pick([100, 2000, 60_000]))
        if self.odds(0.15):
            self.variables["COPILOT_HOME"] = str(self.own)
