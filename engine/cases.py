"""The two sides of an attempt: a case (a trial or a pack's prompt), and the agent that meets it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from tauglich.engine.models.conversation import Draft, Model, ModelError, Reply, Request
from tauglich.engine.records import Call, CaseInfo, Entry, Outcome, Receipt

if TYPE_CHECKING:
    from tauglich.engine.trials.environment import Environment
    from tauglich.engine.trials.episode import Ending


class TokenEstimate(NamedTuple):
    """A guess at one attempt or one judgement, over all its requests."""

    input_tokens: int
    output_tokens: int


@dataclass(slots=True)
class Recorder:
    """Keeps the transcript and the receipts of one attempt while it happens."""

    entries: list[Entry] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    draft: Draft = field(default_factory=Draft)
    steps: int = 0  # Replies received.
    sees_replies: bool = True  # If not, `steps` only orders the calls, and their number is unknown.

    def note_call(self, line: Call, called_as: str) -> None:
        self.entries.append(
            Entry(
                kind="call",
                step=line.step,
                tool=line.tool,
                arguments=line.arguments,
                text=line.result,
                ok=line.ok,
                fault=line.fault,
                real_result=line.real_result,
                called_as="" if called_as == line.tool else called_as,
            )
        )

    def note_message(self, text: str, is_reminder: bool) -> None:
        self.entries.append(
            Entry(kind="task" if is_reminder else "user", step=self.steps, text=text)
        )

    def begin(self, system: str | None, task: str) -> None:
        if system is not None:
            self.entries.append(Entry(kind="system", text=system))
        self.entries.append(Entry(kind="task", text=task))

    async def ask(self, model: Model, request: Request) -> Reply:
        """Take one step, and keep what it cost even if it fails."""
        try:
            reply = await model.complete(request, self.draft)
        except ModelError as error:
            if error.receipt is not None:
                self.receipts.append(error.receipt)
            raise
        finally:
            self.draft.clear()
        self.steps += 1
        self.receipts.append(reply.receipt)
        self.notes += [note for note in reply.notes if note not in self.notes]
        self.entries.append(
            Entry(
                kind="reply",
                step=self.steps,
                text=reply.text,
                reasoning=reply.reasoning,
                receipt=reply.receipt,
            )
        )
        return reply

    def so_far(self) -> list[Entry]:
        """The transcript with the reply that is streaming now."""
        draft = self.draft
        if not (draft.text or draft.reasoning or draft.calls):
            return self.entries
        streaming = Entry(
            kind="reply",
            step=self.steps + 1,
            text="".join(draft.text),
            reasoning="".join(draft.reasoning),
            arguments="".join(draft.calls),
        )
        return [*self.entries, streaming]


class Agent(Protocol):
    """What acts in one attempt: our loop around a model, a script, or a user's program."""

    async def run(self, environment: "Environment", recorder: Recorder) -> "Ending":
        """Do a trial's task. What is not the agent's doing is raised, for `blame` to place."""

    async def reply(self, request: Request, recorder: Recorder) -> Reply:
        """Answer a pack's prompt, or raise `ModelError` or `Broken`."""


class Case(Protocol):
    @property
    def info(self) -> CaseInfo: ...

    @property
    def repeats(self) -> int:
        """How many attempts make one pass."""

    @property
    def shared_state(self) -> frozenset[str]:
        """Tools without a throwaway world. Attempts that share one never overlap."""

    def estimate(self, context: int | None = None) -> TokenEstimate:
        """`context` is the model's, in tokens, where it is known."""

    async def attempt(self, agent: Agent, repeat: int, recorder: Recorder) -> Outcome:
        """Run and grade it. Whatever breaks becomes an outcome; only cancellation is raised."""
