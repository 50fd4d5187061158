"""Makes a user's file, or adds to it. Nothing that stands there is ever lost."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from tauglich.engine.errors import InputError
from tauglich.engine.files.decoding import read_text
from tauglich.engine.store.whole_files import replacing


def create(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} exists already. Edit it, or move it away first.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def extend(path: Path, grown: Callable[[str | None], str]) -> None:
    """`grown` gets the file's text as it is at this moment, or None if there is no file."""
    if not path.exists():
        create(path, grown(None))
        return
    text, real = grown(read_text(path)), path.resolve()
    mode, newline = real.stat().st_mode, "\r\n" if b"\r\n" in real.read_bytes() else "\n"
    with replacing(real) as draft:
        draft.write_text(text, encoding="utf-8", newline=newline)
    real.chmod(mode)


@contextmanager
def beside(path: Path, text: str) -> Iterator[Path]:
    """A passing copy in the same folder, from where a file finds the others that it names."""
    folder = next(folder for folder in path.absolute().parents if folder.is_dir())
    with ExitStack() as stack:
        try:
            file = stack.enter_context(NamedTemporaryFile(dir=folder, prefix=".tauglich-"))
            file.write(text.encode())
            file.flush()
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.") from None
        yield Path(file.name)
