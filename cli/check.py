"""`workings check`: judges a function by a contract, or by a formula."""

from argparse import ArgumentParser, Namespace

from ..algebra.errors import InputError
from .output import emit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("contract", nargs="?", metavar="CONTRACT", help="see `workings list contracts`")
    parser.add_argument(
        "target", metavar="FILE[:FUNCTION]", help="a .py file, a notebook, or module:function"
    )
    parser.add_argument("--formula", help="check against this formula, in place of a contract")
    parser.add_argument(
        "--let", action="append", default=[], metavar="DECL", help="declare the formula's symbols"
    )
    parser.add_argument(
        "--adapter", metavar="EXPRESSION", help="how to call the file's code, as 'my_pca(q.T, e)'"
    )
    parser.add_argument(
        "--support", action="append", default=[], metavar="DIR", help="a folder to import from"
    )
    parser.add_argument("--seed", type=int, default=0, help="draw other inputs (default: 0)")
    parser.add_argument(
        "--seconds",
        type=float,
        help="processor time for one call (default: 10)",
    )


def run(options: Namespace) -> int:
    from ..properties.checks import check

    contract = options.contract
    if (contract is None) == (options.formula is None) or (options.let and contract):
        raise InputError("give a contract and a file, or --formula with its --let declarations and a file")
    if contract is None:
        from ..checking.contracts import formula_contract

        contract = formula_contract(options.formula, options.let)
    names = ("seed", "adapter", "support", "seconds", "course")
    verdict = check(contract, options.target, **{name: getattr(options, name) for name in names})
    if options.json:
        emit(**verdict.to_json())
    else:
        print(verdict)
    return 0 if verdict else 1
