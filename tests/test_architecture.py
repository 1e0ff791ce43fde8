import ast
import re

from support import ROOT

PACKAGE = ROOT / "tuttugo_sim"
LAYERS = [
    "base",
    "jit",
    "measure",
    "plugins",
    "engine",
    "own_games",
    "games",
    "experiment",
    "store",
    "play",
    "analysis",
    "reporting",
    "questions",
    "api",
    "workbench",
    "cli",
]
SOURCES = {path.relative_to(PACKAGE): path.read_text("utf-8") for path in PACKAGE.rglob("*.*") if path.suffix != ".pyc"}


def imports(path):
    for node in ast.walk(ast.parse(SOURCES[path])):
        if isinstance(node, ast.ImportFrom) and node.level:
            yield (*path.parts[: -node.level], *filter(None, (node.module or "").split(".")))
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("tuttugo_sim."):
            yield tuple(node.module.split(".")[1:])


def layered_modules():
    return [path for path in SOURCES if path.suffix == ".py" and len(path.parts) > 1]


def test_imports_point_one_way():
    for path in layered_modules():
        for target in imports(path):
            assert LAYERS.index(target[0]) <= LAYERS.index(path.parts[0]), (path, target)


def test_only_a_game_imports_its_own_folder():
    for path in layered_modules():
        for target in imports(path):
            assert target[0] != "games" or len(target) == 1 or target[:2] == path.parts[:2], (path, target)


def test_code_outside_the_games_never_names_one():
    named = re.compile(r"tuttugo(?![-_]sim|-partial)|fill.or.bust|heads.up|vengeance|\bante\b", re.I)
    for path, text in SOURCES.items():
        assert (len(path.parts) > 2 and path.parts[0] == "games") or not named.search(text), path
        assert not re.search(r"\bpig\b", text, re.I), path


def test_the_layers_below_the_questions_do_not_ask_which_is_being_answered():
    below = [path for path in layered_modules() if path.parts[0] in LAYERS[LAYERS.index("experiment") : -4]]
    asks = re.compile(r"\b(study|experiment|self)\.kind (==|!=|in|not in) ")
    asking = {path.as_posix() for path in below if asks.search(SOURCES[path])}
    assert asking <= {"experiment/spec.py", "store/migrations.py", "store/owner.py"}


def solver_modules():
    found = [path for path in layered_modules() if "solver" in path.parts]
    assert {path.parts[1] for path in found} == {"tuttugo", "fill_or_bust"}
    return found


def test_the_solvers_share_no_rules_with_the_kernels():
    for path in solver_modules():
        assert not any("kernel" in target for target in imports(path)), path


def test_neither_the_rules_nor_the_solvers_name_a_printed_card():
    named = re.compile(
        r"no.dice|must.bust|vengeance|double.trouble|fill.(1000|bonus|cards|values)|bonus.(values|counts)"
        r"|(?-i:Bonus|BONUS|_PHASE|import .*\bFILL\b)",
        re.I,
    )
    rulings = re.compile("must_bust_risks_carry|vengeance_hits_drawer")  # they hold for every card of that sort
    for path in [*solver_modules(), *(path for path in layered_modules() if "kernel" in path.parts)]:
        if path.stem not in ("supported_rules", "recorder", "narrator"):  # they list keys, or speak of Vengeance
            assert not named.findall(rulings.sub("", SOURCES[path])), path
