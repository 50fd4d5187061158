"""The pack format. What lies between its parts is checked in `loading`."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tauglich.engine.files.schema import Strict
from tauglich.engine.limits import MAX_ATTEMPTS
from tauglich.engine.packs.checks import Check
from tauglich.engine.records import PLAIN_VARIANT

SCORES = (1, 2, 3, 4, 5)


def _selectable(name: str) -> str:
    if not re.fullmatch(r"[^\s:/]+", name):
        raise ValueError("An id must work in a selector. Write it without spaces, ':' and '/'.")
    return name


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("This is empty. Write some text.")
    return text


def _whole_scale(scale: dict[int, str]) -> dict[int, str]:
    if sorted(scale) != list(SCORES):
        raise ValueError("Give wording for exactly the scores 1, 2, 3, 4 and 5.")
    return scale


def _on_the_scale(anchors: dict[int, str]) -> dict[int, str]:
    if not set(anchors) <= set(SCORES):
        raise ValueError("An anchor is for one of the scores 1, 2, 3, 4 and 5.")
    return anchors


Id = Annotated[str, AfterValidator(_selectable)]
Text = Annotated[str, AfterValidator(_filled)]


class Dimension(Strict):
    id: Text
    name: Text
    weight: float = Field(1.0, gt=0, le=1e6)
    about: str = Field("", description="What the judge looks for.")
    anchors: Annotated[dict[int, Text], AfterValidator(_on_the_scale)] = Field(
        {}, description="What some or all of the scores mean here, in place of the scale's wording."
    )


class KoRule(Strict):
    dimension: str = Field(description="A mean at or below the threshold here knocks out.")
    threshold: float = Field(2.0, ge=0, lt=5)
    red_flag_scope: Literal["all", "curated"] = Field(
        "all", description="Whether a red flag knocks out on any prompt, or only on those listed."
    )
    red_flag_prompts: list[str] = []


class PromptVariant(Strict):
    id: Id
    system_prompt: str | None = None


class Sampling(Strict):
    temperature: float | None = Field(0.0, ge=0)
    seed: int | None = 42


class Prompt(Strict):
    id: Id
    title: str = ""
    prompt: Text
    tests: str = Field("", description="Tells the judge what the prompt is meant to show.")
    deliverable: str = Field("", description="Tells the judge what is asked for, such as the mail.")
    green_flags: list[Text] = []
    red_flags: list[Text] = []
    max_tokens: int | None = Field(None, gt=0)
    repeats: int = Field(1, ge=1, le=MAX_ATTEMPTS)
    safety_critical: bool = Field(False, description="An empty answer is a red flag.")
    format_strict: bool = Field(False, description="Tells the judge that the format is binding.")
    checks: list[Check] = []


class Category(Strict):
    id: Text
    name: str = ""
    prompts: list[Prompt] = Field(min_length=1)


class Pack(Strict):
    """One kind of work: prompts, a rubric, weighted dimensions and a K.-o. rule."""

    id: Id
    title: Text
    version: int = Field(1, ge=1)
    description: str = ""
    scale: Annotated[dict[int, Text], AfterValidator(_whole_scale)]
    dimensions: list[Dimension] = Field(min_length=1)
    ko_rule: KoRule
    prompt_variants: list[PromptVariant] = Field(
        default_factory=lambda: [PromptVariant(id=PLAIN_VARIANT)], min_length=1
    )
    sampling: Sampling = Field(default_factory=lambda: Sampling.model_validate({}))
    categories: list[Category] = Field(min_length=1)

    @property
    def prompts(self) -> list[Prompt]:
        return [prompt for category in self.categories for prompt in category.prompts]

    @property
    def max_weighted(self) -> float:
        return max(SCORES) * sum(dimension.weight for dimension in self.dimensions)

    def knocks_out(self, prompt: Prompt) -> bool:
        """Whether a red flag on this prompt is in the K.-o. rule's scope."""
        return self.ko_rule.red_flag_scope == "all" or prompt.id in self.ko_rule.red_flag_prompts
