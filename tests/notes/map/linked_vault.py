"""A made-up vault of the ordinary kind: folders and wikilinks, no frontmatter, and a footer under every note."""

import random

TOPICS = {
    "Garden": "tomato compost seedling mulch pruning orchard frost greenhouse trellis weeds harvest soil",
    "Kitchen": "sourdough broth pickles oven skillet butter noodles roasting spices dough vinegar soup",
    "Music": "chord melody guitar rhythm scales piano chorus tempo violin harmony drums concert",
    "Projects/Code": "compiler parser database cache testing threads server logging deploy queue index syntax",
    "Projects/House": "roof plumbing paint staircase wiring insulation tiles window boiler plaster attic floor",
    "Travel": "ferry passport luggage hostel railway mountain island visa airport museum border harbour",
}
KINDS = ["basics", "checklist", "diary", "ideas", "mistakes", "questions", "reading", "plan"]
FOOTER = """
%% Footer: please do not edit anything below this line. A script writes it, and will write it again. %%

# This note online

<span class="footer">[Edit this note](https://example.org/edit) | [Copy this note](https://example.org/raw)</span>
"""


def linked_vault(count):
    """Texts by path. Most links stay within a topic, and its first notes get most of them."""
    dice = random.Random(count)
    names = {topic: [] for topic in TOPICS}
    for number, topic in zip(range(count), list(TOPICS) * count, strict=False):
        names[topic].append(f"{dice.choice(TOPICS[topic].split()).title()} {dice.choice(KINDS)} {number}")

    def link(topic):
        fellows = names[topic if dice.random() < 0.9 else dice.choice(list(TOPICS))]
        return f"- See also [[{fellows[int(len(fellows) * dice.random() ** 3)]}]]."

    def text(topic, name):
        sentences = [" ".join(dice.sample(TOPICS[topic].split(), 6)).capitalize() + "." for _ in range(40)]
        body = " ".join(sentences[: int(40 * dice.random() ** 3)])
        return f"# {name}\n\n{body}\n\n" + "\n".join(link(topic) for _ in range(dice.randrange(5))) + "\n" + FOOTER

    return {f"{topic}/{name}.md": text(topic, name) for topic in TOPICS for name in names[topic]}
