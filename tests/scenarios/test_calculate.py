"""Questions about one table: what code answers alone, and when a small model's pandas is believed."""

import statistics

import pytest
from harness import FAILED
from scripted import SMALL, say

RENTS = [500, 620, 580, 710, 690, 640, 555, 605, 9000, 660]
ROOMS = [1, 2, 2, 3, 3, 2, 1, 2, 8, 3]
CITIES = ["Oslo", "Bergen"] * 5
ROWS = "".join(f'F{number},{city},"{rent:,}",{rooms}\n'
               for number, (city, rent, rooms) in enumerate(zip(CITIES, RENTS, ROOMS)))
FLATS = {"flats.csv": "Flat,City,Monthly Rent,Rooms\n" + ROWS}
R = statistics.correlation(RENTS, ROOMS)


def answer(workspace, request, replies=(), files=FLATS, **options):
    model = workspace.model([say(reply) for reply in replies], llama=True, n_params=SMALL)
    task = workspace.task(request, files)
    result = task.run(**options)
    assert len(model.chats) == len(replies)
    return result.stderr if options else task.outbox()["answer.md"]


@pytest.mark.parametrize("request_text, expected", [
    ("Find the mean and population standard deviation of the monthly rents.\n\nRound to one decimal place.\n"
     "Mean: ___\nStd dev: <number>",
     f"Mean: {statistics.mean(RENTS):.1f}\nStd dev: {statistics.pstdev(RENTS):.1f}\n"),
    ("What is the variance of the monthly rent in Bergen? Two decimals.",
     f"Variance: {statistics.variance(RENTS[1::2]):.2f}\n"),
    ("Which flats are outliers in monthly rent?\n\n@outlier_flats[names] @outlier_count[n]",
     "@outlier_flats[F8]\n@outlier_count[1]\n"),
    ('Is monthly rent correlated with rooms?\n\n'
     'Call it strong if r is at least 0.99. Call it fair if r > 0.5.\n'
     '@correlation[r] @strength[s], where r has three decimal places. '
     '"s" is either "strong", "fair" or "weak".',
     f"@correlation[{R:.3f}]\n@strength[fair]\n"),
    ("Is monthly rent normally distributed?\n\n@is_normal[yes/no]", "@is_normal[no]\n"),
])
def test_code_answers_the_usual_statistics(workspace, request_text, expected):
    assert answer(workspace, request_text) == expected


def test_in_chinese(workspace):
    files = {"房源.csv": "编号,城市,月租,房间数\n" + ROWS}
    assert answer(workspace, "月租和房间数的相关系数是多少？保留两位小数。", files=files).startswith(f"相关系数：{R:.2f}\n")


MEAN = "mean_rent = df['monthly_rent']{}.mean()"


@pytest.mark.parametrize("condition", ["of cheap flats", "after removing the dearest"])
def test_a_word_that_code_cannot_place_goes_to_the_model(workspace, condition):
    cheap = MEAN.format("[df.Rooms < 8]")
    request = f"What is the mean monthly rent {condition}?\n\n@mean_rent[value]"
    assert answer(workspace, request, [cheap, cheap]) == "@mean_rent[617.7778]\n"


def test_one_attempt_is_enough_where_it_agrees_with_code(workspace):
    request = "Kindly compute the mean monthly rent.\n\n@mean_rent[value]"
    assert answer(workspace, request, [MEAN.format("")]) == "@mean_rent[1456]\n"


HARD = "What is the mean monthly rent after removing the dearest?\n\n@mean_rent[value]"


def test_attempts_that_never_agree_fail(workspace):
    attempts = [MEAN.format(f".head({rows})") for rows in (1, 2, 4, 5)]
    assert "different figures" in answer(workspace, HARD, attempts, expect=FAILED)


def test_finding_nothing_takes_three_attempts_and_outvotes_no_finding(workspace):
    request = "Which flats have an odd rent after removing the dearest?\n\n@flats[names]"
    found, none = (f"flats = df[df['Monthly Rent'] % 2 == {rest}].Flat.tolist()" for rest in (1, 2))
    assert answer(workspace, request, [none, none, found, found]) == "@flats[F6, F7]\n"
    assert answer(workspace, request.replace("odd", "uneven"), [none] * 3) == "@flats[]\n"


@pytest.mark.parametrize("layout", ['@mean_rent[value], where "value" is a number.', "mean_rent: <number>"])
@pytest.mark.parametrize("code", ["mean_rent = df['Monthly Rent'] / 10", "mean_rent = df.describe()"])
def test_a_column_or_a_table_is_no_answer_where_one_number_is_wanted(workspace, layout, code):
    request = HARD.replace("@mean_rent[value]", layout)
    assert "one number" in answer(workspace, request, [code] * 3, expect=FAILED)


@pytest.mark.parametrize("code, cause", [("mean_rent = 617.78", "from df"),
                                         (MEAN.format("[99]"), "KeyError")])
def test_code_that_computes_nothing_fails(workspace, code, cause):
    assert cause in answer(workspace, HARD, [code] * 3, expect=FAILED)


def test_a_table_is_no_answer_where_numbers_are_wanted(workspace):
    request = HARD + ' @mean_rooms[other], where "value" and "other" are numbers.'
    table, number = (f"mean_rent = mean_rooms = df{part}" for part in (".describe()", ".Rooms.min()"))
    assert answer(workspace, request, [table, table, number, number]) == "@mean_rent[1]\n@mean_rooms[1]\n"


def test_attempts_that_ignore_the_column_in_question_do_not_count(workspace):
    request = "Which flat has the most Rooms after removing the cheapest?\n\n@flat[name]"
    blind, right = "flat = df.Flat.mode()[0]", "flat = df.Flat[df['rooms'].idxmax()]"
    assert answer(workspace, request, [blind, blind, right, right]) == "@flat[F8]\n"


def test_of_two_columns_in_question_the_longer_name_must_be_read(workspace):
    request = "How many Rooms go with the top Monthly Rent after removing the cheapest?\n\n@size[n]"
    blind, right = "size = df.Rooms.mode()[0]", "size = df.Rooms[df['Monthly Rent'].idxmax()]"
    assert answer(workspace, request, [blind, blind, right, right]) == "@size[8]\n"


def test_code_on_the_whole_table_reads_every_column(workspace):
    request = "How many cells, Rooms too, are filled after removing nothing?\n\n@cells[n]"
    assert answer(workspace, request, ["cells = df.count().sum()"] * 2) == "@cells[40]\n"


NOTED = {"flats.csv": "Flat,Monthly Rent,Note\nA,100,lift\nB,200,\nC,600,\nD,,yard\nE,900,\n"}
CHEAPER = "df[(df['Monthly Rent'] < 900)]"


@pytest.mark.parametrize("rows", ["df.dropna()", CHEAPER + ".dropna()"])
def test_a_blank_in_another_column_drops_no_row(workspace, rows):
    careless = f"mean_rent = {rows}['Monthly Rent'].mean()"
    right = f"mean_rent = {CHEAPER}['Monthly Rent'].dropna().mean()"
    assert answer(workspace, HARD, [careless, careless, right, right], NOTED) == "@mean_rent[300]\n"


@pytest.mark.parametrize("order", ["Use only rows with no missing value.", "先删除有空值的行。"])
def test_whole_rows_are_dropped_on_request(workspace, order):
    code = "mean_rent = df.dropna()['Monthly Rent'].mean()"
    assert answer(workspace, f"{HARD}\n\n{order}", [code] * 2, NOTED) == "@mean_rent[100]\n"


def test_a_question_beyond_the_totals_form_is_calculated(workspace):
    code = "answer = df[df.Rooms % 2 == 0].groupby('City')['Monthly Rent'].sum()"
    model = workspace.model([say(code)] * 2, llama=True, n_params=SMALL)
    task = workspace.task("Total the monthly rent by city for flats whose rooms are even.", FLATS)
    task.run()
    assert "| Bergen | 1865 |" in task.outbox()["report.md"] and len(model.chats) == 2
