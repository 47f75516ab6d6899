"""The stages of the default recipe, each with a switch so that its worth can be measured."""

from dataclasses import dataclass, fields

from gefl.text.vocabulary import TextSettings

_FEW_DOCUMENTS = 100


def text_settings(n_documents: int) -> TextSettings:
    """A word of one document only confirms its label, but a tiny corpus has few others."""
    return TextSettings(numbers=True, min_documents=1 if n_documents < _FEW_DOCUMENTS else 2)


@dataclass(frozen=True)
class Recipe:
    latent_start: bool = True
    """Fit GE-FL on the corpus's latent directions. Off: on its words."""
    even_classes: bool = True
    """Each class's keywords together weigh the same in GE-FL, however many they are."""
    self_training: bool = True
    """Relabel and refit several times. Off: one fit turns the start into word weights."""
    votes: bool = True
    """Keywords keep voting, on the labels of each round and in the final weights."""
    discriminant: bool = True
    """Blend naive Bayes with a linear discriminant on the latent directions."""
    skew: bool = True
    """Lean toward large classes, most where the keywords confirm them. Off: plain shares."""
    catch_all_share: bool = True
    """Estimate the catch-all's share from where the keywords run out."""
    calibration: bool = True
    """Soften the probabilities. No label changes."""


FULL_RECIPE = Recipe()
STAGES = [field.name for field in fields(Recipe)]
