"""Makes wheels of installed packages again, with no network and however they were installed."""

import base64
import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from arena.errors import ArenaError
from arena.settings.config import CONTEST_FILE
from arena.shipped import PACKAGE, shipped
from arena.submissions.contents import walk
from arena.submissions.kinds import is_ignored

ARENA = "arena-referee"
ANY_SYSTEM = "py3-none-any"

_KEPT_RECORDS = re.compile(r"entry_points\.txt|licenses/.*|(LICEN[CS]E|COPYING|NOTICE).*")


@dataclass(frozen=True)
class Wheel:
    package: str
    filename: str
    content: bytes


def wheels_of(packages: Iterable[Distribution]) -> list[Wheel]:
    """Packs arena, these packages, and those of their requirements that came from no index."""
    found = {ARENA: distribution(ARENA)}
    for package in (queue := list(packages)):
        if (name := canonicalize_name(package.name)) not in found:
            found[name] = package
            queue += _unlisted_requirements(package)
    return [_wheel(name, package) for name, package in found.items()]


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Zips files, without their times, so that the same ones give the same bytes."""
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            (entry := ZipInfo(name)).external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return packed.getvalue()


def _unlisted_requirements(package: Distribution) -> Iterator[Distribution]:
    for requirement in map(Requirement, package.requires or ()):
        if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
            continue
        try:
            needed = distribution(requirement.name)
        except PackageNotFoundError:
            continue
        # Conda's packages name the folder in which they were built.
        if _origin(needed) and (needed.read_text("INSTALLER") or "").strip() != "conda":
            yield needed


def _origin(package: Distribution) -> dict[str, dict[str, object]]:
    """Reads the installer's note on a package that came from a path or a URL."""
    return dict(json.loads(package.read_text("direct_url.json") or "{}"))


def _wheel(name: str, package: Distribution) -> Wheel:
    files = {path: file.read_bytes() for path, file in sorted(_files(name, package))}
    records = {
        inner: file.read_binary()
        for file in package.files or ()
        if file.parts[0].endswith(".dist-info")
        and _KEPT_RECORDS.fullmatch(inner := "/".join(file.parts[1:]))
    }
    records["entry_points.txt"] = (package.read_text("entry_points.txt") or "").encode()
    metadata = package.read_text("METADATA") or package.read_text("PKG-INFO") or ""
    metadata = re.sub(r"(?m)(?<=^Requires-Dist: ).*", _without_url, metadata)
    tags = re.findall(r"(?m)^Tag: (\S+)", package.read_text("WHEEL") or "")
    tag = next((each for each in tags if not each.endswith("-none-any")), ANY_SYSTEM)

    # pip passes over a wheel whose version it has, so other contents get another version.
    digest = hashlib.sha256(repr((files, records, metadata)).encode()).hexdigest()[:8]
    version = f"{Version(package.version).public}+kit{digest}"
    records["METADATA"] = re.sub(r"(?m)(?<=^Version: ).*", version, metadata, count=1).encode()
    pure = str(tag == ANY_SYSTEM).lower()
    records["WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: {pure}\nTag: {tag}\n".encode()
    stem = f"{name.replace('-', '_')}-{version}"
    files |= {f"{stem}.dist-info/{inner}": content for inner, content in records.items()}
    files[f"{stem}.dist-info/RECORD"] = _record(files, f"{stem}.dist-info/RECORD")
    return Wheel(name, f"{stem}-{tag}.whl", zipped(files))


def _without_url(found: re.Match[str]) -> str:
    """The URL of a requirement may hold a password, and its wheel is packed too."""
    requirement = Requirement(found[0])
    requirement.url = None
    return str(requirement)


def _record(files: Mapping[str, bytes], own_name: str) -> bytes:
    rows = csv.writer(text := io.StringIO(), lineterminator="\n")
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        rows.writerow([name, f"sha256={digest.decode()}", len(content)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()


def _files(name: str, package: Distribution) -> Iterator[tuple[str, Path]]:
    """Finds what the package's own wheel held, each by its path there."""
    if name == ARENA:
        folders = {"arena": PACKAGE, "arena/bots": shipped("bots"), "arena/proto": shipped("proto")}
        yield from dict(each for top in folders for each in _below(top, folders[top])).items()
    elif package.read_text("RECORD") and not _origin(package).get("dir_info", {}).get("editable"):
        for file in package.files or ():
            outside = file.parts[0] == ".." or file.parts[0].endswith(".dist-info")
            if not outside and "__pycache__" not in file.parts:
                yield file.as_posix(), Path(str(file.locate()))
    else:
        yield from (each for each in _sources(package) if each[1].name != CONTEST_FILE)


def _sources(package: Distribution) -> Iterator[tuple[str, Path]]:
    """Takes the modules of an editable package, and nothing else of the checkout around them."""
    own = [entry for entry in package.entry_points if entry.group.startswith("arena.")]
    tops = {entry.module.partition(".")[0] for entry in own}
    for top in tops or {canonicalize_name(package.name).replace("-", "_")}:
        if not (spec := find_spec(top)):
            raise ArenaError(
                f"The package {package.name} cannot be packed, as it has no module {top}",
                hint="install it again, and not as editable.",
            )
        for folder in spec.submodule_search_locations or ():
            yield from _below(top, Path(folder))
        if not spec.submodule_search_locations and spec.origin:
            yield Path(spec.origin).name, Path(spec.origin)


def _below(top: str, folder: Path) -> Iterator[tuple[str, Path]]:
    def leave_out(path: Path) -> bool:
        return path.name.startswith(".") or is_ignored(
            path.name, lambda mark: (path / mark).exists(), built=True
        )

    for path in filter(Path.is_file, walk(folder, leave_out)):
        yield f"{top}/{path.relative_to(folder).as_posix()}", path
