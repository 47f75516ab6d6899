"""How an encoder reads a text and pools its tokens, as sentence-transformers' files state it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from gefl.support.errors import GeflError

WINDOW = 128
"""An encoder reads at most this many tokens of a text."""
EXCERPTS = 4
"""A longer text is read in this many places."""

MODULES = "modules.json"
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"
TRANSFORMER = "sentence_bert_config.json"
TOKENIZER_LIMITS = "tokenizer_config.json"
SETTINGS_FILES = (MODULES, POOLING, PROMPTS, TRANSFORMER, TOKENIZER_LIMITS)

Pooling = Literal["mean", "cls", "max"]
# The old and new names of each mode. Dividing a sum by another number gives the same unit vector.
_POOLING_MODES: dict[str, Pooling] = {
    "mean": "mean",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",
    "cls": "cls",
    "cls_token": "cls",
    "max": "max",
    "max_tokens": "max",
}
_RUNNABLE_MODULES = ("Transformer", "Pooling", "Normalize")
_E5 = re.compile(r"(?<![a-z0-9])e5-")


@dataclass(frozen=True)
class EncoderSettings:
    """All that decides a text's vector, besides the encoder's weights, config and tokeniser.

    Attributes:
        pooling: How the tokens' vectors become one: their mean, the first, or their maximum.
        prefix: The prompt that is put before each text.
        lower_case: Whether a text is put into lower case first.
        window: The most tokens that are read of a text.
        excerpts: In how many places a longer text is read. With 1, only its opening is.
    """

    pooling: Pooling = "mean"
    prefix: str = ""
    lower_case: bool = False
    window: int = WINDOW
    excerpts: int = EXCERPTS

    def __post_init__(self) -> None:
        # These values may come from a model file that has been edited.
        if not 0 < self.excerpts < self.window <= WINDOW:
            raise ValueError(f"no window of {self.window} tokens holds {self.excerpts} excerpts")


def read_settings(folder: Path, name: str, defaults: EncoderSettings) -> EncoderSettings:
    """The settings that a model's files state. A model that needs more than gefl runs is refused.

    Args:
        folder: Where the files are. A plain transformer has none.
        name: What messages call the encoder.
        defaults: The pooling and the prefix, where the files state none.
    """
    try:
        modules = [module["type"].split(".")[-1] for module in read_json(folder / MODULES)]
        pooling, prompts, transformer, limits = (read_json(folder / f) for f in SETTINGS_FILES[1:])
        prefix = prompts.get("prompts", {}).get(prompts.get("default_prompt_name"), defaults.prefix)
        longest = transformer.get("max_seq_length") or limits.get("model_max_length") or WINDOW
        window = int(min(WINDOW, longest))
        modes = _pooling_modes(pooling) or [defaults.pooling]
    except (KeyError, TypeError, AttributeError) as error:
        raise GeflError(
            f"The encoder {name} has settings that are not those of sentence-transformers "
            f"({error}). Get a new copy of it."
        ) from error
    if "Pooling" in modules and not pooling:
        raise GeflError(f"The encoder {name} lacks its {POOLING}. Get a whole copy of it.")
    needs = [f"a {module} module" for module in modules if module not in _RUNNABLE_MODULES]
    if len(modes) > 1 or modes[0] not in _POOLING_MODES:
        needs.append(f"pooling by {' and '.join(modes)}")
    if prefix and not pooling.get("include_prompt", True):
        needs.append("pooling without its prompt")
    if needs:
        raise GeflError(
            f"The encoder {name} needs {needs[0]}, which gefl cannot run. Choose another encoder."
        )
    lower_case = bool(transformer.get("do_lower_case"))
    return EncoderSettings(_POOLING_MODES[modes[0]], prefix, lower_case, window)


def settings_files(settings: EncoderSettings) -> dict[str, str]:
    """The content of the files from which `read_settings` gets these settings."""
    contents = {
        # Models of version 2 look for the flag.
        POOLING: {
            "pooling_mode": settings.pooling,
            "pooling_mode_cls_token": settings.pooling == "cls",
        },
        PROMPTS: {"prompts": {"gefl": settings.prefix}, "default_prompt_name": "gefl"},
        TRANSFORMER: {"max_seq_length": settings.window, "do_lower_case": settings.lower_case},
    }
    return {file: json.dumps(content) for file, content in contents.items()}


def version_2_settings(folder: Path, name: str) -> EncoderSettings:
    """How a model of version 2 reads texts. Its file records only the name and the weights."""
    is_first_token = read_json(folder / POOLING).get("pooling_mode_cls_token")
    return EncoderSettings("cls" if is_first_token else "mean", prefix_for(name), excerpts=1)


def prefix_for(name: str) -> str:
    """The E5 models were trained with a prefix that their files do not state."""
    return "query: " if _E5.search(name.lower()) else ""


def read_json(file: Path) -> Any:
    """The content of one of an encoder's files, which is empty if there is no such file."""
    try:
        return json.loads(file.read_bytes()) if file.exists() else {}
    except ValueError as error:
        raise GeflError(
            f"{file} is damaged or cut short. Get a new copy of the encoder."
        ) from error


def _pooling_modes(config: dict[str, Any]) -> list[str]:
    """Before sentence-transformers 6 each mode had a flag, such as `pooling_mode_cls_token`."""
    flags = [key for key, is_on in config.items() if key.startswith("pooling_mode_") and is_on]
    modes = config.get("pooling_mode") or [flag.removeprefix("pooling_mode_") for flag in flags]
    return [modes] if isinstance(modes, str) else list(map(str, modes))
