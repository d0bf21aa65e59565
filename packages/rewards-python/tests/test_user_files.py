import hashlib

import pytest

from crosstrain_rewards.hosting.user_files import UserFiles

FILES = "helper.py random.py langs/__init__.py langs/fr.py lib/far.py words.txt log.txt notes "
FILES += "data/a.csv data/b.csv"
HEAD = "import os, sys\nfrom pathlib import Path\nHERE = Path(__file__).resolve().parent\n"


@pytest.fixture
def files_of(tmp_path):
    for name in FILES.split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"# {name}\n")

    def files(code):
        (tmp_path / "task.py").write_text(HEAD + code)
        return UserFiles(tmp_path / "task.py", tmp_path)

    return files


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def f():\n  import helper, random", "helper.py"),
        ("def f():\n  from langs import fr", "langs/__init__.py langs/fr.py"),
        ("def f(x): return importlib.import_module(f'langs.{x}')", "langs/__init__.py langs/fr.py"),
        ("sys.path.insert(0, str(HERE / 'lib'))\ndef f():\n  import far", "lib/far.py"),
        ("def f(): return open(os.path.join(os.path.dirname(__file__), 'words.txt'))", "words.txt"),
        ("def f(): return Path(__file__).with_name('notes').read_text()", "notes"),
        ("def f(x): return (HERE / 'data' / f'{x}.csv').read_text()", "data/a.csv data/b.csv"),
        ("def f(): return list((HERE / 'data').iterdir())", "data/a.csv data/b.csv"),
        ("FILES = ['data', 'notes']", "data/a.csv data/b.csv notes"),
        ("LOG = HERE / 'log.txt'\ndef f(): return open(LOG, 'a')", ""),
        ("def f(row, x):\n  'words.txt'\n  return row['data'], 'notes', HERE / x, f'{x}/{x}', '*'", ""),
        ("if __name__ == '__main__':\n  import helper", ""),
    ],
)
def test_the_files_that_source_names(files_of, code, expected):
    assert list(files_of(code).places().values()) == ["task.py", *expected.split()]


@pytest.mark.parametrize(("code", "rest"), [("", ""), ("import helper", "\0# helper.py\n")])
def test_code_alone_has_the_digest_that_stored_stages_hold(files_of, code, rest):
    assert files_of(code).digest() == hashlib.sha256((HEAD + code + rest).encode()).hexdigest()[:16]


def test_the_digest_follows_a_data_file(files_of, tmp_path):
    before = files_of("open('words.txt')").digest()
    (tmp_path / "words.txt").write_text("other")
    assert files_of("open('words.txt')").digest() != before
