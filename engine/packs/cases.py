"""A pack's prompts as cases that the scheduler can run."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tauglich.engine import records
from tauglich.engine.blame import Broken, blame
from tauglich.engine.cases import Agent, Recorder, TokenEstimate
from tauglich.engine.files.patterns import PatternTimeout
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.conversation import (
    MEANINGS,
    Finish,
    ModelError,
    Reply,
    Request,
    UserMessage,
    cautious_tokens,
)
from tauglich.engine.packs.checks import run_checks
from tauglich.engine.packs.loading import PackFile
from tauglich.engine.packs.schema import SCORES, Pack, Prompt, PromptVariant
from tauglich.engine.records import CaseInfo, CheckResult, Outcome

CUT = "cut"  # The cause of an answer that ended early and is judged all the same.

_USUAL_ANSWER_TOKENS = 400
# Ends the reply of a model that loops, where the prompt sets no cap of its own.
_ENDLESS_ANSWER_TOKENS = 16_000


@dataclass(frozen=True, slots=True)
class PromptCase:
    info: CaseInfo
    pack: Pack
    prompt: Prompt
    system_prompt: str | None

    @property
    def repeats(self) -> int:
        return self.prompt.repeats

    @property
    def shared_state(self) -> frozenset[str]:
        return frozenset()

    def estimate(self, context: int | None = None) -> TokenEstimate:
        characters = len(self.system_prompt or "") + len(self.prompt.prompt)
        output = min(self.prompt.max_tokens or _USUAL_ANSWER_TOKENS, _USUAL_ANSWER_TOKENS)
        return TokenEstimate(cautious_tokens(characters), output)

    async def attempt(self, agent: Agent, repeat: int, recorder: Recorder) -> Outcome:
        request = Request(
            messages=[UserMessage(self.prompt.prompt)],
            system=self.system_prompt,
            temperature=self.pack.sampling.temperature,
            seed=self.pack.sampling.seed,
            max_tokens=self.prompt.max_tokens,
            max_visible_tokens=None if self.prompt.max_tokens else _ENDLESS_ANSWER_TOKENS,
        )
        recorder.begin(self.system_prompt, self.prompt.prompt)
        try:
            reply = await agent.reply(request, recorder)
        except (ModelError, Broken) as error:
            party = error.party if isinstance(error, Broken) else "endpoint"
            fault = blame(error, party, error.cause, str(error))
            return Outcome(verdict="error", reason=str(fault), cause=fault.cause, blame=fault.party)
        return self._outcome(reply)

    def _outcome(self, reply: Reply) -> Outcome:
        meaning, visible = MEANINGS[reply.finish], bool(reply.text.strip())
        cut = reply.finish in (Finish.CAPPED, Finish.RAN_ON)
        # What a server could not parse is lost, and must not be graded as an empty answer.
        if not (visible if cut else meaning.blame == "usable"):
            return Outcome(verdict="error", reason=meaning.reason, cause=reply.finish.value)
        answer = reply.text if visible else ""
        try:
            checks = run_checks(self.prompt.checks, self.prompt.prompt, answer)
        except PatternTimeout as error:
            return Outcome(verdict="error", reason=str(error), cause="slow_pattern", answer=answer)
        return Outcome(
            verdict="answered",
            reason=_remarks(answer, checks, cut=cut),
            cause=CUT if cut else None,
            answer=answer,
            checks=checks,
        )


def _remarks(answer: str, checks: Sequence[CheckResult], *, cut: bool) -> str:
    if not answer:
        return "the answer is empty"
    remarks = ["the answer was cut off at a token limit"] if cut else []
    return "; ".join(remarks + [check.reason for check in checks if not check.holds])


def prompt_cases(
    pack_file: PackFile,
    *,
    only: Collection[str] | None = None,
    variants: Sequence[PromptVariant] | None = None,
) -> list[PromptCase]:
    """One case per variant and prompt. None means all the pack's own."""
    pack = pack_file.pack
    digests = {
        prompt.id: _case_fingerprint(pack, prompt)
        for prompt in pack.prompts
        if only is None or prompt.id in only
    }
    return [
        PromptCase(
            CaseInfo(
                kind="prompt",
                suite=pack.id,
                case_id=prompt.id,
                variant=variant.id,
                case_fingerprint=digests[prompt.id],
                system_fingerprint=fingerprint(system) if system else "",
                file=str(pack_file.path),
                line=pack_file.lines[prompt.id],
                title=prompt.title,
            ),
            pack,
            prompt,
            system,
        )
        for variant in (pack.prompt_variants if variants is None else variants)
        for system in [variant.system_prompt or None]
        for prompt in pack.prompts
        if prompt.id in digests
    ]


def pack_record(pack_file: PackFile, run_id: str) -> records.PackUsed:
    pack = pack_file.pack
    return records.PackUsed(
        run_id=run_id,
        pack=pack.id,
        title=pack.title,
        dimensions=[
            records.Dimension(id=dimension.id, name=dimension.name, weight=dimension.weight)
            for dimension in pack.dimensions
        ],
        ko_dimension=pack.ko_rule.dimension,
        ko_threshold=pack.ko_rule.threshold,
        prompts=[
            records.PackPrompt(
                id=prompt.id,
                category=category.id,
                case_fingerprint=_case_fingerprint(pack, prompt),
                repeats=prompt.repeats,
                knocks_out=pack.knocks_out(prompt),
            )
            for category in pack.categories
            for prompt in category.prompts
        ],
    )


def _case_fingerprint(pack: Pack, prompt: Prompt) -> str:
    """All that shapes an answer or its judgement, and nothing that only sums judgements up."""
    return fingerprint(
        # Without defaults, so that a key added to the format leaves old results current.
        prompt.model_dump(mode="json", exclude={"id", "title", "repeats"}, exclude_defaults=True),
        [pack.sampling.temperature, pack.sampling.seed],
        [pack.scale[score] for score in SCORES],
        {d.id: [d.name, d.about, *sorted(d.anchors.items())] for d in pack.dimensions},
        pack.ko_rule.dimension,
    )
