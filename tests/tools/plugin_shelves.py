"""Generates a shelf's plugins: where they are kept, what their manifests hold, and what they depend on."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shelves import Shelf

Json = dict[str, Any]

PLUGINS = ["kit", "docs", "zed"]
SKILLS = ["pdf", "deploy", "Zip", "s10", "s2", "café", "a_b"]
HOOK = {"hooks": [{"type": "command", "command": "true"}]}
# Claude Code takes some of each field's values, and refuses the plugin for others.
MANIFEST_FIELDS: list[tuple[str, list[Any]]] = [
    ("skills", [["./extra/skills"], "./extra/skills/bonus", "./gone", "skills/", ["extra"], None]),
    ("skills", [["./extra/skills"]]),
    ("commands", ["./commands", [], {"hi": {"content": "Hello.", "description": "Greets."}}, "commands", {"hi": {}}]),
    ("agents", [["./agents/a.md"], ["./agents"], "./agents/"]),
    ("workflows", ["./flows", ["./workflows", "./gone.js"], "flows"]),
    ("hooks", [{"Stop": [HOOK]}, {"Stop": 5}, {"PreToolUse": HOOK["hooks"]}, "hooks.json", "./gone.json"]),
    ("mcpServers", [{}, "./gone.json", ".mcp.json", {"db": {"url": "x"}}]),
    ("version", ["2.1.0", "v2", 2]),
    ("author", ["someone", {"name": "someone"}]),
    ("userConfig", [{"key": {"type": "string", "title": "Key", "description": "A key."}}, {"key": {"type": "string"}}]),
    ("name", ["renamed", "two words", "kit"]),
    ("defaultEnabled", [True, False, "no"]),
]
DEPENDENCIES: list[Any] = [
    *PLUGINS * 3,
    *["kit@shop", "docs@elsewhere", "absent", "local", "local@skills-dir", "zed@^3"],
    *[{"name": name, "version": version} for name in PLUGINS for version in ["^1", ">=2 <3"]],
]
ENTRY_FIELDS: list[Json] = [
    {"skills": ["./extra/skills"]},
    {"skills": ["extra/skills"]},
    {"strict": False},
    {"strict": False, "skills": ["./extra/skills"]},
    {"dependencies": ["absent"]},
]


def write_plugin(shelf: "Shelf", folder: Path, name: str, manifest: Json | None) -> None:
    if manifest is not None:
        shelf.write(folder / ".claude-plugin/plugin.json", manifest)
    shelf.fill(folder, 5, f"{name}:", SKILLS)
    shelf.write(folder / "extra/skills/bonus/SKILL.md", shelf.document())
    if manifest and "workflows" in manifest:
        shelf.workflows(folder / "flows", f"{name}:", SKILLS)
    if shelf.chance(0.08):
        hooks: list[Json | str] = [{"hooks": {"Stop": [HOOK]}}, {"hooks": {"PreToolUse": [{}]}}, {"PreToolUse": [HOOK]}, "{"]
        shelf.write(folder / "hooks/hooks.json", shelf.dice.choice(hooks))


def manifest_of(shelf: "Shelf", name: str) -> Json:
    manifest: Json = {"name": name, "version": "1.0.0"}
    if shelf.chance(0.5):
        manifest |= {key: shelf.dice.choice(values) for key, values in shelf.some(MANIFEST_FIELDS, 2)}
    if shelf.chance(0.35):
        manifest["dependencies"] = shelf.some(DEPENDENCIES, 2)
    return manifest


def installed(shelf: "Shelf") -> list[str]:
    """Installs some plugins from one marketplace, and returns their ids."""
    place = shelf.dice.choice(["usual"] * 4 + ["variable", "another home", "seed"])
    store = shelf.profile / "plugins"
    if place == "variable":
        store = shelf.home / "kept/plugins"
        shelf.variables["CLAUDE_CODE_PLUGIN_CACHE_DIR"] = shelf.dice.choice([str(store), "~/kept/plugins"])
    copies = store
    if place == "seed":
        copies = shelf.root / "seed"
        shelf.variables["CLAUDE_CODE_PLUGIN_SEED_DIR"] = str(copies)
    recorded_store = Path("/home/someone-else/.claude/plugins") if place == "another home" else store
    in_place = place != "seed" and shelf.chance(0.3)
    market = shelf.root / "market" if in_place else copies / "marketplaces/shop"

    records = {}
    entries = []
    for name in shelf.dice.sample(PLUGINS, shelf.dice.randint(1, 3)):
        manifest = manifest_of(shelf, name) if shelf.chance(0.9) else None
        cached = Path("cache/shop", name, "1.0.0")
        # The copies differ, which shows the one that is loaded.
        for copy in [copies / cached, market / name]:
            write_plugin(shelf, copy, name, manifest)
        record: Json = {"scope": "user", "installPath": str(recorded_store / cached), "version": "1.0.0"}
        if shelf.chance(0.2):
            record["entryDeclarations"] = {"relativeSource": f"./{name}"} | shelf.dice.choice([{}, ENTRY_FIELDS[0]])
        records[f"{name}@shop"] = [record]
        entry = {"name": name, "source": f"./{name}"}
        entries.append(entry | shelf.dice.choice(ENTRY_FIELDS) if shelf.chance(0.25) else entry)

    source = {"source": "git", "url": "https://example.invalid/shop.git"}
    location = market if place == "seed" else recorded_store / "marketplaces/shop"
    if in_place:
        source = {"source": "directory", "path": str(market)}
        location = market
    known = {"source": source, "installLocation": str(location), "lastUpdated": "2026-01-01T00:00:00.000Z"}
    catalog = {"name": "shop", "owner": {"name": "test"}, "plugins": entries}
    shelf.write(market / ".claude-plugin/marketplace.json", catalog)
    for folder in {store, copies}:
        shelf.write(folder / "known_marketplaces.json", {"shop": known})
    shelf.write(store / "installed_plugins.json", {"version": 2, "plugins": records})
    return list(records)


def loose(shelf: "Shelf") -> list[str]:
    """Writes plugins that come from no marketplace, and returns their ids."""
    ids = []
    places = [(shelf.profile / "skills", "skills-dir"), (shelf.cwd / ".claude/skills", "skills-dir")]
    for folder, suffix in shelf.some([*places, (shelf.root / "work", "inline")], 3):
        name = shelf.dice.choice(["local", "local", "mine", "kit"])
        # Two in one folder would be listed in the file system's order.
        if any(folder.glob("*/.claude-plugin")):
            continue
        write_plugin(shelf, folder / name, name, manifest_of(shelf, name))
        if shelf.chance(0.4):
            shelf.write(folder / name / "SKILL.md", shelf.document())
        if suffix == "inline":
            shelf.variables["CLAUDE_CODE_PLUGIN_DIRS"] = str(shelf.dice.choice([folder, folder / name]))
        ids.append(f"{name}@{suffix}")
    return ids
