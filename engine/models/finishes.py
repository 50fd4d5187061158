"""The one table from how a reply ended to what that means, for trials and packs alike."""

from typing import Literal, NamedTuple

from tauglich.engine.models.conversation import Finish


class Meaning(NamedTuple):
    # `usable`: go on with the reply. `model`: it is the model's doing. `unmeasured`: it is not.
    blame: Literal["usable", "model", "unmeasured"]
    reason: str = ""


MEANINGS: dict[Finish, Meaning] = {
    Finish.STOP: Meaning("usable"),
    Finish.REFUSED: Meaning("usable"),
    Finish.MALFORMED: Meaning("model", "the server could not parse the call that the model wrote"),
    Finish.RAN_ON: Meaning("model", "the reply ran on without end"),
    Finish.CAPPED: Meaning("unmeasured", "a token cap cut the reply off; raise max_tokens"),
    Finish.CAPPED_IN_REASONING: Meaning(
        "unmeasured", "a token cap cut the reply off while it was still reasoning; raise max_tokens"
    ),
    Finish.FILTERED: Meaning("unmeasured", "the provider's content filter blocked the reply"),
    Finish.PAUSED: Meaning("unmeasured", "the endpoint paused the turn again and again"),
    Finish.CONTEXT_FULL: Meaning(
        "unmeasured", "the conversation overflowed the model's context; give it a larger one"
    ),
    Finish.CONTEXT_TRUNCATED: Meaning(
        "unmeasured", "the endpoint seems to have cut the conversation short; enlarge its context"
    ),
}
