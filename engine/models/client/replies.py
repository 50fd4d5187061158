"""What a finished try amounts to: the visible reply, and why it really ended."""

from dataclasses import replace
from typing import cast

from tauglich.engine.models.client.bodies import Body
from tauglich.engine.models.conversation import Finish, Reply, Request, fewest_tokens
from tauglich.engine.models.local.cap import reasoned_at_length
from tauglich.engine.models.protocols.reader import Content, Usage
from tauglich.engine.models.protocols.thoughts import split_thinking
from tauglich.engine.models.protocols.visible_output import exceeds

_SMALLEST_CONTEXT = 2048
_USUAL_CONTEXTS = frozenset(2**power for power in range(11, 19))


def visible_content(content: Content, request: Request, finish: Finish) -> Content:
    if content.reasoning:
        # LM Studio can file a reasoning model's whole JSON answer under reasoning.
        misfiled = request.json_schema and finish is Finish.STOP and not content.text
        if misfiled and content.reasoning.lstrip().startswith("{"):
            return replace(content, text=content.reasoning, reasoning="")
    thought, text = split_thinking(content.text, opened_by_template=not content.reasoning)
    reasoning = "\n\n".join(filter(None, (content.reasoning, thought)))
    return replace(content, text=text, reasoning=reasoning)


def is_only_reasoning(content: Content) -> bool:
    """A parser that waits in vain for the end of a thought files answers and calls under it."""
    filed = content.reasoning.strip() and not content.signed
    return bool(filed) and not (content.text.strip() or content.calls)


def continued(paused: Reply, rest: Reply) -> Reply:
    """Both parts as one turn. The later receipt already covers the two."""
    return replace(
        rest,
        text=paused.text + rest.text,
        reasoning=paused.reasoning + rest.reasoning,
        native=cast(list[object], paused.native) + cast(list[object], rest.native),
    )


def true_finish(
    finish: Finish,
    content: Content,
    usage: Usage,
    request: Request,
    body: Body,
    context: int | None,
) -> Finish:
    """`length` can mean four things, and a reply that ended by itself can still be too long."""
    if finish not in (Finish.STOP, Finish.CAPPED):
        return finish
    visible = content.text + "".join(call.arguments for call in content.calls)
    if (limit := request.max_visible_tokens) and _ran_on(visible, content, usage, limit):
        return Finish.RAN_ON
    # Through Responses, llama.cpp calls a reply complete even when the cap has cut it.
    at_cap = usage.output and usage.output == body.fields.get("max_output_tokens")
    if finish is Finish.STOP and not at_cap:
        return finish
    if context and usage.input and usage.input + (usage.output or 0) >= context - 1:
        return Finish.CONTEXT_FULL
    if body.cap_is_visible_limit and not reasoned_at_length(content.reasoning):
        short = usage.output is not None and usage.output < (body.cap or 0)
        return Finish.CONTEXT_FULL if short else Finish.RAN_ON
    reasoned = content.reasoning or usage.reasoning or usage.output
    return Finish.CAPPED_IN_REASONING if reasoned and not visible.strip() else Finish.CAPPED


def _ran_on(visible: str, content: Content, usage: Usage, limit: int) -> bool:
    counted = (usage.output or 0) - usage.reasoning
    # Hidden reasoning may be in the count, unless the text is long enough to explain all of it.
    explained = (usage.reasoning or not content.reasoning) and counted <= len(visible) // 3
    return exceeds(visible, limit) or bool(explained and counted > limit + 1)


def truncation(request: Request, usage: Usage, truncates: bool, context: int | None) -> str | None:
    """A sign that the endpoint dropped part of the conversation without saying so."""
    if not usage.input:
        return None
    if truncates and context and usage.input + (usage.output or 0) >= context:
        return f"the conversation filled the endpoint's context of {context:,} tokens"
    # Any other endpoint is suspect only if its count is just the size of a context.
    if not truncates and usage.input not in _USUAL_CONTEXTS:
        return None
    sent = fewest_tokens(" ".join([request.system or "", *(m.text for m in request.messages)]))
    if sent > max(_SMALLEST_CONTEXT, usage.input * 1.1):
        return f"at least {sent:,} tokens were sent, but the endpoint read {usage.input:,}"
    return None
