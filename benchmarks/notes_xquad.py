"""Two suites for `ask --notes`, from XQuAD (Artetxe, Ruder and Yogatama, 2019, CC BY-SA 4.0).

    python benchmarks/notes_xquad.py XQUAD_FOLDER OUT
    surefoot eval OUT/held-out.yaml

XQUAD_FOLDER has `en.json` and `de.json`: lists of articles with `title`, `paragraphs` and `questions`. Each
article becomes a note in English. The two suites ask about different articles. Of the 40 questions of each,
six are in German, five have lost their article from the folder, and five their paragraph.
"""

import json
import random
from pathlib import Path

import click
import yaml

from surefoot.apps.ask import agent

AGENT = Path(agent.__file__).with_name("suites") / "notes_agent.py"


def write(name, articles, asked, german, out):
    chance, folder = random.Random(name), out / name
    gone = chance.sample(asked, 2)
    cut = {article["title"]: chance.randrange(5) for article in asked if article not in gone}
    folder.mkdir(parents=True, exist_ok=True)
    for article in (article for article in articles if article not in gone):
        kept = [text for at, text in enumerate(article["paragraphs"]) if at != cut.get(article["title"])]
        (folder / f"{article['title']}.md").write_text("\n\n".join([f"# {article['title']}", *kept]), "utf-8")
    pools = {"no-article": [], "no-paragraph": [], "english": []}
    for article in asked:
        for question in article["questions"]:
            is_cut = question["paragraph"] == cut.get(article["title"])
            kind = "no-article" if article in gone else "no-paragraph" if is_cut else "english"
            pools[kind].append((article["title"], question))
    cases = []
    for kind, size in (("english", 30), ("no-article", 5), ("no-paragraph", 5)):
        for at, (title, question) in enumerate(chance.sample(pools[kind], size)):
            in_german, has_answer = kind == "english" and at < 6, kind == "english"
            other = german[question["id"]]
            cases.append(
                {
                    "id": question["id"],
                    "question": (other if in_german else question)["question"],
                    "holds": [[question["answer"], other["answer"]]] * has_answer,
                    "tags": ["german" if in_german else kind],
                    "given": {"folder": str(folder), "sources": [f"{title}.md"] * has_answer},
                }
            )
    code = {key: f"{AGENT}:{function}" for key, function in (("agent", "on_folder"), ("check", "check"))}
    suite = {**code, "counts": f"{AGENT}:counts", "cases": cases}
    (out / f"{name}.yaml").write_text(yaml.safe_dump(suite, allow_unicode=True), "utf-8")


@click.command()
@click.argument("xquad", type=click.Path(exists=True, path_type=Path))
@click.argument("out", type=click.Path(path_type=Path, resolve_path=True))
def main(xquad, out):
    english, german = (json.loads((xquad / f"{language}.json").read_bytes()) for language in ("en", "de"))
    translations = {question["id"]: question for article in german for question in article["questions"]}
    asked = [article for article in english if article["questions"]]
    write("tuning", english, asked[::2], translations, out)
    write("held-out", english, asked[1::2], translations, out)


if __name__ == "__main__":
    main()
