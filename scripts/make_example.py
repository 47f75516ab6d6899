"""Generate the embedded example: support tickets from model-written templates. None is real.

Usage: python scripts/make_example.py
"""

import csv
import io
import random
import re

from gefl.corpora.sources import EXAMPLES
from gefl.support.atomic import write_atomically

TICKETS_PER_CLASS = 150
STRAY_SENTENCE_RATE = 0.3  # Real tickets mention other things too.

SENTENCES = {
    "account": [
        "I {forgot|lost|cannot change} my {password|username|passcode}.",
        "The {reset|verification|activation} {link|code|email} "
        "{has expired|never came|is refused}.",
        "My {profile|login} is {locked|suspended|blocked} after {three|several} attempts.",
        "{Someone else|A stranger} signed in to my {profile|account} from {abroad|another phone}.",
        "How do I {turn on|switch off|reset} two-factor {verification|authentication}?",
        "Please {delete|merge|rename} my {old|second} {profile|account}.",
        "The {sign-in|login} page says my {credentials|details} are {invalid|unknown}.",
        "I need to change the {email address|security question} on my {profile|account}.",
    ],
    "billing": [
        "I was {charged|billed} {twice|too much|early} for {March|June|the annual plan}.",
        "The {invoice|receipt|statement} shows the wrong {amount|tax|currency|address}.",
        "When will the {refund|money|credit} reach my {card|bank}?",
        "My {card|payment|direct debit} was {declined|rejected} although the balance is fine.",
        "The {discount|voucher|coupon} was not taken off the {total|price|invoice}.",
        "Why has my {subscription|monthly} {fee|price} gone up by {five|ten} euros?",
        "Please cancel the {subscription|renewal} and {refund|return} the last payment.",
        "Our accountant needs {a receipt|an invoice} with the {tax|VAT} number.",
    ],
    "delivery": [
        "My {parcel|package|order} {has not arrived|is late|went to a neighbour}.",
        "The {tracking|shipping} page has said {in transit|dispatched} for {a week|days}.",
        "The {courier|driver} left the {box|parcel} {in the rain|at the wrong door|outside}.",
        "Can you send the {order|shipment} to another {address|pickup point}?",
        "The {box|package} arrived {crushed|open|wet} and one item is missing.",
        "It is stuck at the {depot|warehouse|customs office} according to the {carrier|courier}.",
        "I paid for {express|next-day} {shipping|delivery} and it took {six|nine} days.",
        "Nobody rang, but the {driver|carrier} marked it as delivered.",
    ],
    "faults": [
        "The app {crashes|freezes|hangs} when I {open|export|print} a {report|photo|list}.",
        "Since the {update|new version} the {screen|dashboard} stays {blank|black}.",
        "I get an {error|exception} {on startup|when saving|while syncing}.",
        "The {search|save|upload} button does nothing in {my browser|the Android app}.",
        "{Restarting|Reinstalling|Clearing the cache} did not fix the {bug|crash|glitch}.",
        "{Syncing|Loading|Scrolling} is very slow and drains the battery.",
        "I attach a {screenshot|log} of the {error|crash|glitch}.",
        "The {export|upload} stops at {half|ninety percent} with a timeout.",
    ],
}
OPENINGS = ["{Hello|Hi|Good morning|Dear team},", "Sorry to {bother you|write again}.", ""]
CLOSINGS = [
    "{Thanks|Many thanks|Best regards}.",
    "Please {help|reply|look into it} {today|soon|this week}.",
    "This is the {second|third} time that I ask.",
    "",
]


def ticket(label: str, rng: random.Random) -> str:
    body = rng.sample(SENTENCES[label], rng.choice([2, 2, 3]))
    if rng.random() < STRAY_SENTENCE_RATE:
        body.append(rng.choice(SENTENCES[rng.choice(list(SENTENCES))]))
    template = " ".join([rng.choice(OPENINGS), *dict.fromkeys(body), rng.choice(CLOSINGS)])
    return re.sub(r"{(.*?)}", lambda slot: rng.choice(slot[1].split("|")), template).strip()


def day(label: str, rng: random.Random) -> str:
    """A day in the first quarter of 2025. Most faults come in March, which makes a trend."""
    (month,) = rng.choices([1, 2, 3], [1, 1, 6] if label == "faults" else [3, 3, 2])
    return f"2025-{month:02}-{rng.randint(1, 28):02}"


def main() -> None:
    rng, days = random.Random(0), random.Random(1)
    labels = list(SENTENCES) * TICKETS_PER_CLASS
    rng.shuffle(labels)
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["id", "text", "label", "date"])
    for number, label in enumerate(labels, 1):
        writer.writerow([f"generated-{number:03}", ticket(label, rng), label, day(label, days)])
    write_atomically(EXAMPLES / "tickets.csv", table.getvalue())


if __name__ == "__main__":
    main()
