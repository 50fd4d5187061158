import pytest

from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.local.hub import choose_files

SHARDS = ["BF16/m-BF16-00001-of-00002.gguf", "BF16/m-BF16-00002-of-00002.gguf"]
FILES = ["README.md", "mmproj-Q8_0.gguf", "m.q8_0.gguf", "m-Q4_K_M.gguf", "m-Q4_K.gguf", *SHARDS]


@pytest.mark.parametrize(
    ("files", "quantisation", "chosen"),
    [
        (FILES, None, ["m-Q4_K_M.gguf"]),
        (FILES, "Q4_K", ["m-Q4_K.gguf"]),
        (FILES, "Q8_0", ["m.q8_0.gguf"]),
        (FILES, "M-Q4_K.GGUF", ["m-Q4_K.gguf"]),
        (FILES, "BF16", SHARDS),
        *(
            (["m-MXFP4.gguf", f"{draft}-m-Q8_0.gguf"], None, ["m-MXFP4.gguf"])
            for draft in ("mtp", "eagle3", "dflash", "dspark")
        ),
        (["m-Q8_0.gguf", "drafts/mtp-m-Q8_0.gguf"], "Q8_0", ["m-Q8_0.gguf"]),
        (["m-MTP-Q8_0.gguf"], None, ["m-MTP-Q8_0.gguf"]),
        (["with-mtp-head/m.gguf"], None, ["with-mtp-head/m.gguf"]),
        (["only.gguf"], None, ["only.gguf"]),
    ],
)
def test_the_file_of_a_quantisation_is_chosen(files, quantisation, chosen):
    assert choose_files("a/m", files, quantisation) == chosen


@pytest.mark.parametrize(
    ("files", "quantisation", "message"),
    [
        (FILES, "F16", "Choose from: BF16, Q4_K, Q4_K_M, Q8_0"),
        (["model.safetensors"], None, "has no GGUF file"),
        (["1b-Q8_0.gguf", "3b-Q8_0.gguf"], "Q8_0", "several Q8_0 files"),
    ],
)
def test_nothing_is_guessed(files, quantisation, message):
    with pytest.raises(ModelError, match=message):
        choose_files("a/m", files, quantisation)
