"""The state of one pass, and the dispatch from a node to the function that writes its code.

An expression becomes a `Code`, after any statements that Python needs to have run first.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from perl_compat.errors import UnsupportedError
from perl_compat.generate import kinds
from perl_compat.generate.code import Code, as_test, chained, list_of
from perl_compat.generate.flow import MATCH, Flow, Knowledge
from perl_compat.generate.outline import Outline
from perl_compat.generate.writer import Names, Writer
from perl_compat.syntax.nodes import Node, Variable
from perl_compat.syntax.statements import Parser

if TYPE_CHECKING:
    from perl_compat.generate.control import Loop, Sink
    from perl_compat.generate.places import Place

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Handlers(dict[str, Callable[["Generator", Node], Any]]):
    """Functions by a node's kind, or by `name()` for a built-in function."""

    def __call__(self, *keys: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.update(dict.fromkeys(keys, handler))
            return handler

        return register

    def find(self, node: Node) -> Callable[[Generator, Node], Any] | None:
        return self.get(f"{node.text}()" if node.kind == "builtin" else node.kind)


# One table for each of Perl's contexts. Only the first must be complete.
in_scalar, in_list, in_test, in_void = Handlers(), Handlers(), Handlers(), Handlers()


def _widened(code: Code, assigned: list[tuple[str, int]]) -> bool:
    """Allow for assignments to a variable that is yet to be read, and say if there are any."""
    found = False
    for variable in code.members or [code]:
        for name, kind in assigned:
            if name == variable.text:
                variable.kind |= kind
                code.kind |= kind
                found = True
    return found


class Generator:
    def __init__(self, parser: Parser, outline: Outline, knowledge: Knowledge) -> None:
        self.parser = parser
        self.source = parser.source
        self.outline = outline
        self.knowledge = knowledge
        self.names = Names()
        self.out = Writer()
        self.flow = Flow(knowledge, self._at_start)
        self.sub: Node | None = None
        """The sub or END block being written."""
        self.returns: Sink | None = None
        self.loops: list[Loop] = []
        self.aliases: dict[Variable, tuple[Node, Place]] = {}
        """Variables that a loop, `map` or `sort` has bound to something else."""
        self.replacing: tuple[int, Code, int | None] | None = None
        """In a replacement: its operator's bit, its match object, and the number of groups."""
        self.kept_matches = 0
        self.assignments: list[tuple[str, int]] = []
        """Each variable assigned to so far, with the kind it was given."""
        self.line_loop: Node | None = None
        self.loops_over_lines = False
        self.opened: set[Variable | None] = set()
        self.predeclared: set[Variable] = set()
        self.last_statement: Node | None = None
        self.reads_files = False
        self.utf8_files = False
        self.timed = False
        self.constants: dict[str, str] = {}
        self.exceptions: dict[Hashable, str] = {}
        self.setup: dict[str, str] = {}
        """What `main` starts with: the value of each name that lasts for the whole run."""
        self.identifiers: dict[Hashable, str] = {}

    def refuse(self, construct: str, node: Node) -> UnsupportedError:
        return self.source.refuse(construct, node.at)

    def _at_start(self, key: Hashable) -> int:
        if isinstance(key, Variable):
            return 0 if self.is_local(key) else kinds.UNDEF
        return 0

    def is_local(self, key: Hashable) -> bool:
        return isinstance(key, Variable) and key.lexical and key not in self.outline.lasting

    def scalar(self, node: Node) -> Code:
        handler = in_scalar.find(node)
        if handler is None:
            raise self.refuse(f"{node.text or node.kind} in this place", node)
        code: Code = handler(self, node)
        return code

    def items(self, *nodes: Node) -> Code:
        return chained(self.in_order([partial(self._items, node) for node in nodes]))

    def _items(self, node: Node) -> Code:
        handler = in_list.find(node)
        return handler(self, node) if handler else list_of(self.scalar(node))

    def test(self, node: Node) -> Code:
        handler = in_test.find(node)
        return handler(self, node) if handler else as_test(self.scalar(node))

    def effect(self, node: Node) -> None:
        if handler := in_void.find(node):
            handler(self, node)
        else:
            self.discard(self.scalar(node))

    def discard(self, code: Code) -> None:
        code = code.as_test or code
        if "(" in code.text and not code.simple:
            self.out.emit(code.text)

    def scalars(self, *nodes: Node) -> list[Code]:
        return self.in_order([partial(self.scalar, node) for node in nodes])

    def in_order(self, steps: Sequence[Callable[[], Code]]) -> list[Code]:
        """If an operand needs statements, those to its left are evaluated before them.

        Plain variables are not: as in Perl, they are read once all the operands are ready.
        """
        codes: list[Code] = []
        for step in steps:
            start = len(self.assignments)
            with self.out.captured() as lines:
                code = step()
                assigned = self.assignments[start:]
                if any([_widened(earlier, assigned) for earlier in codes]):  # noqa: C419
                    code = self.pin(code)
            if lines:
                codes = [self.pin(earlier) for earlier in codes]
                self.out.emit(*lines)
            codes.append(code)
        return codes

    def local_name(self, wanted: str) -> str:
        name = self.names.new(wanted)
        self.out.own.add(name)
        return name

    def store(self, code: Code, wanted: str = "value") -> Code:
        name = self.local_name(wanted)
        self.out.assign(name, code)
        stored = Code(name, code.kind)
        stored.borrowed, stored.match_if = code.borrowed, code.match_if
        return stored

    def pin(self, code: Code, wanted: str = "value") -> Code:
        """Evaluate now, for use later or more than once."""
        if code.members is not None:
            return list_of(*(self.pin(member, wanted) for member in code.members))
        return code if code.simple else self.store(code, wanted)

    def constant(self, wanted: str, definition: str) -> str:
        """A name at the top of the module."""
        if definition not in self.constants:
            self.constants[definition] = self.names.new(wanted, lasting=True)
        return self.constants[definition]

    def exception(self, key: Hashable, wanted: str) -> str:
        if key not in self.exceptions:
            self.exceptions[key] = self.names.new(wanted, lasting=True)
        return self.exceptions[key]

    def lasting(self, key: Hashable, wanted: str, start: str) -> str:
        """A name that `main` sets up and subs share."""
        if key not in self.identifiers:
            self.identifiers[key] = self.names.new(wanted, lasting=True)
        self.setup.setdefault(self.identifiers[key], start)
        self.needs_main()
        return self.identifiers[key]

    def uses_stream(self, stream: str) -> None:
        """Note a use of standard `output` or `lines`, which belongs in the loop over lines."""
        self.flow.write(stream, 1)
        outside = self.line_loop not in self.flow.regions
        if outside and (self.sub is None or self.sub.kind == "phase"):
            self.knowledge.add("keeps state")

    def needs_main(self) -> None:
        self.knowledge.add("inside main", self.sub)

    def perl(self, attribute: str) -> str:
        self.needs_main()
        return f"perl.{attribute}"

    @property
    def last_match(self) -> str:
        return self.lasting(MATCH, "match", "LastMatch()")

    def is_read(self, key: Hashable) -> bool:
        """Whether `$1` or the like may see this operator's match, or be read after this block."""
        return bool(self.knowledge.get("matches read") & self.knowledge.bit(key))

    @contextmanager
    def match_scope(self, key: Hashable, rewind: str = "") -> Iterator[None]:
        """A Perl block, whose matches are forgotten at its end."""
        flow, kept = self.flow, self.kept_matches
        before, regions_from = flow.peek(MATCH), flow.match_regions_from
        flow.match_regions_from = len(flow.regions)
        with ExitStack() as stack:
            if rewind or self.is_read(key):
                suffix = rewind and f" as {rewind}"
                stack.enter_context(self.out.block(f"with {self.last_match}.scope(){suffix}:"))
            yield
        flow.facts[MATCH], flow.match_regions_from = before, regions_from
        if self.kept_matches != kept:
            flow.write(MATCH, self.knowledge.bit(key), surely=False)

    def assume(self, test: Code, outcome: bool) -> None:
        if test.match_if:
            self.flow.facts[MATCH] = test.match_if[outcome]

    def branches(
        self, test: Code, yes: Callable[[], Any], no: Callable[[], Any] = lambda: None
    ) -> tuple[list[str], list[str]]:
        """Generate both ways from a test, and give the lines of each."""
        start = self.flow.snapshot()
        self.assume(test, True)
        with self.out.captured() as yes_lines:
            yes()
        after_yes = self.flow.snapshot()
        self.flow.restore(start)
        self.assume(test, False)
        with self.out.captured() as no_lines:
            no()
        self.flow.merge(after_yes)
        return yes_lines, no_lines

    def emit_if(self, test: Code, yes: list[str], no: Sequence[str] = ()) -> None:
        self.out.suite(f"if {test}:", yes)
        outer = [line for line in no if line and not line.startswith(" ")]
        if (
            outer
            and no[0].startswith("if ")
            and all(s.startswith(("elif ", "else:")) for s in outer[1:])
        ):
            self.out.emit("el" + no[0], *no[1:])
        elif no:
            self.out.suite("else:", list(no))
