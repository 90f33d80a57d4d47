import csv
import gzip

import openpyxl
import pytest
from corpus_folders import article, drops, id_in, rows, write_inputs

from yasashii.build.stage import build_corpora
from yasashii.errors import InputError
from yasashii.inputs.snow import read_snow

HEADER = ["ID", "#日本語(原文)", "#やさしい日本語", "#英語(原文)", "#固有名詞"]
TEXTS = [
    ("列車は定刻に到着した。", "電車は時間どおりに着いた。"),
    ("昼食に3個購入した。", "昼ご飯に3個買った。"),
]
TABLE = [HEADER, *([f"A_{number}", *texts, "Well, yes.", None] for number, texts in enumerate(TEXTS))]


def texts_of(path):
    return [(pair.source, pair.target) for pair in read_snow([path])]


def test_the_published_workbook_is_read_from_its_first_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    for row in TABLE:
        workbook.active.append(row)
    workbook.create_sheet().append(HEADER)
    workbook.save(tmp_path / "T23.xlsx")
    assert texts_of(tmp_path / "T23.xlsx") == texts_of(tmp_path) == TEXTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("table", [TABLE, TEXTS, [("original_ja", "simplified_ja"), *TEXTS]])
def test_tables_with_and_without_a_header(tmp_path, encoding, separator, table):
    with (tmp_path / "snow.csv").open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows(table)
    assert texts_of(tmp_path / "snow.csv") == TEXTS


def test_spaces_between_tokens_go(tmp_path):
    text = "New York へ ３ 回 赴い た 。 \tNew York へ ３ 回 行っ た 。 \n"
    (tmp_path / "snow.tsv.gz").write_bytes(gzip.compress(text.encode()))
    assert texts_of(tmp_path / "snow.tsv.gz") == [("New Yorkへ3回赴いた。", "New Yorkへ3回行った。")]


@pytest.mark.parametrize("text", ["ID,甲,乙\n1,猫だ。,猫です。\n", "むずかしい,かんたん\n猫だ。,猫です。\n"])
def test_other_columns_are_refused(tmp_path, text):
    (tmp_path / "other.csv").write_text(text)
    with pytest.raises(InputError, match=r"other.csv: .*#やさしい日本語"):
        texts_of(tmp_path / "other.csv")


def test_snow_joins_training_only_and_goes_when_taken_back(tmp_path):
    held_out = article(id_in("test"))
    table = [*TEXTS, (held_out.regular[7], "同じ文です。"), ("片方だけです。", "")]
    (tmp_path / "snow.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in table))
    folder = write_inputs(tmp_path / "corpus", [article(id_in("train")), held_out])
    build_corpora(folder, snow=[tmp_path / "snow.tsv"])

    snow = rows(folder, "snow")
    assert [(row["source"], row["target"]) for row in snow] == TEXTS
    assert rows(folder, "simplification_snow", "train") == rows(folder, "simplification", "train") + snow
    assert rows(folder, "simplification_snow", "test") == rows(folder, "simplification", "test") != []
    assert drops(folder) == [("snow1:3", "snow_held_out"), ("snow1:4", "snow_empty_side")]

    (folder / "snow" / "mine.txt").write_text("mine")
    build_corpora(folder, snow=[])
    assert [path.name for path in folder.glob("*snow/*")] == ["mine.txt"]
