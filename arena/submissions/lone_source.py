"""Makes a bot of one C++, Java or JavaScript file, by giving it its starter's bot.toml."""

import re
from pathlib import PurePath

from arena.sdk.files import MANIFEST_FILE
from arena.shipped import shipped
from arena.submissions import kinds
from arena.submissions.contents import Contents, File, memory_file

_LANGUAGES = {
    **dict.fromkeys((".cpp", ".cc", ".cxx"), "cpp"),
    ".java": "java",
    **dict.fromkeys((".mjs", ".js", ".cjs"), "js"),
}
_PUBLIC_CLASS = re.compile(r"^public\s+(?:final\s+)?class\s+([A-Za-z_]\w*)", re.M | re.A)
_CLASS = re.compile(r"^(?:final\s+)?class\s+([A-Za-z_]\w*)", re.M | re.A)


def language_of(name: str) -> str | None:
    """Tells by a file's ending which starter's it may be, as `arena new --lang` names them."""
    return _LANGUAGES.get(PurePath(name).suffix.lower())


def with_starter_manifest(contents: Contents) -> Contents:
    """Completes the files if, documents aside, they are one such source. Others stay the same."""
    names = [name for name in contents.files if not kinds.is_document(name)]
    if len(names) != 1 or "/" in names[0] or not (language := language_of(names[0])):
        return contents
    source = contents.files[names[0]]
    manifest = (shipped("bots") / "starters" / language / MANIFEST_FILE).read_text("utf-8")
    # The name that its tools need, whatever a browser or a course system has made of it.
    name = "bot.cpp"
    if language == "java":
        name = _java_name(_text(source))
        manifest = re.sub(r'\bBot(?=(\.java)?")', name.removesuffix(".java"), manifest)
    elif language == "js":
        name = _js_name(_text(source))
        manifest = manifest.replace("bot.mjs", name)
    return Contents({name: source, MANIFEST_FILE: memory_file(manifest)})


def _text(source: File) -> str:
    return next(source.chunks(), b"").decode("utf-8-sig", "replace")


def _java_name(text: str) -> str:
    """Names the file after its public class, or else the last one before `main`."""
    before_main = _CLASS.findall(text.partition("void main")[0])
    return f"{[*_PUBLIC_CLASS.findall(text), *reversed(before_main), 'Bot'][0]}.java"


def _js_name(text: str) -> str:
    """Node tells by the ending whether a file imports or requires."""
    requires = re.search(r"\brequire\(", text) and not re.search(r"^\s*import\b", text, re.M)
    return "bot.cjs" if requires else "bot.mjs"
