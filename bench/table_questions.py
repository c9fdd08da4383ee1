"""Generated business sheets, and model-written questions with answers worked out in plain Python.

Each part has its own sheets. The prompt and the rules were tuned on the 30 questions of `tune`.
The faults that the 30 of `report` showed were then mended, and the 20 of `fresh` written after that.
"""

import csv
import random
from collections import defaultdict
from datetime import date, timedelta
from statistics import mean
from types import SimpleNamespace as Row

import xlsxwriter

TODAY = date.today()
YEAR = TODAY.year - 1
PEOPLE = [
    f"{first} {last}"
    for first in ("Alan", "Bea", "Carl", "Dina", "Egon")
    for last in ("Moss", "Nair", "Ortiz", "Price")
]
NAMES = [
    family + given for family in "赵钱孙周" for given in ("建国", "丽华", "志强", "晓燕", "海涛")
]


def a_day(dice):
    return date(YEAR, 1, 1) + timedelta(days=dice.randrange(365))


def a_deadline(dice):
    return TODAY + timedelta(days=dice.randint(-120, 90))


def one_of(dice, names):
    """Earlier names are commoner, as in real sheets."""
    return dice.choices(names, range(2 * len(names), len(names), -1))[0]


def save(file, rows):
    if file.suffix == ".csv":
        with open(file, "w", newline="", encoding="utf-8-sig") as out:
            csv.writer(out).writerows(rows)
        return
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


def where(rows, **wanted):
    return [row for row in rows if all(getattr(row, k) == v for k, v in wanted.items())]


def total(rows, name):
    return sum(getattr(row, name) for row in rows)


def average(rows, name):
    return mean(getattr(row, name) for row in rows)


def by(rows, name, figure=len):
    """List each group's name and figure, the highest first."""
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, name)].append(row)
    return sorted(((key, figure(group)) for key, group in groups.items()), key=lambda g: -g[1])


def leaders(ranking, count=1):
    return [name for name, _ in ranking[:count]]


def expenses(folder, dice):
    shops = ["Assembly", "Welding shop", "Paint shop", "Maintenance", "Quality lab", "Warehouse"]
    kinds = ["Materials", "Tools", "Travel", "Training", "Energy"]
    firms = [f"{a} {b}" for a in ("Borel", "Kestrel", "Lumen", "Orbis") for b in ("Ltd", "Supply")]
    firms += [f"{a} Works" for a in ("Arden", "Dunmore", "Fenwick", "Garrow", "Halden", "Ilex")]
    rows = [
        Row(day=a_day(dice), shop=one_of(dice, shops), kind=one_of(dice, kinds),
            firm=one_of(dice, firms), amount=dice.randint(2000, 900_000) / 100)
        for _ in range(640)
    ]  # fmt: skip
    lines = [
        [f"Plant expenses {YEAR}"],
        [],
        ["Date", "Department", "Category", "Supplier", "Amount"],
    ]
    for shop in shops:
        own = where(rows, shop=shop)
        lines += ([r.day, r.shop, r.kind, r.firm, f"${r.amount:,.2f}"] for r in own)
        lines.append(["", f"{shop} total", "", "", f"${total(own, 'amount'):,.2f}"])
    save(
        folder / "expenses.xlsx", [*lines, ["Total", "", "", "", f"${total(rows, 'amount'):,.2f}"]]
    )

    def spent(some=rows, **wanted):
        return total(where(some, **wanted), "amount")

    welding = "What did the welding shop spend in all?"
    return {
        welding: spent(shop="Welding shop"),
        (welding, "And the warehouse?"): spent(shop="Warehouse"),
        "Which supplier did we pay the most?": leaders(by(rows, "firm", spent)),
        "How many expenses were over $7,500?": sum(r.amount > 7500 for r in rows),
        f"How much went on travel in Q2 {YEAR}?": spent(
            [r for r in rows if 4 <= r.day.month <= 6], kind="Travel"
        ),
        "What is the average expense at Fenwick?": average(
            where(rows, firm="Fenwick Works"), "amount"
        ),
        "What percentage of spending was on energy?": 100 * spent(kind="Energy") / spent(),
        "How much more did Assembly spend than the quality lab?": abs(
            spent(shop="Assembly") - spent(shop="Quality lab")
        ),
    }


def orders(folder, dice):
    products = ["Valve", "Gasket", "Bearing", "Pump", "Filter", "Coupling"]
    rows = [
        Row(number=f"SO-{4000 + n}", rep=one_of(dice, PEOPLE), product=one_of(dice, products),
            region=one_of(dice, ["North", "South", "East", "West"]), units=dice.randint(1, 400),
            price=dice.randint(300, 40_000) / 100, due=a_deadline(dice),
            status=one_of(dice, ["Delivered", "Open", "Cancelled"]))
        for n in range(820)
    ]  # fmt: skip
    header = [
        "Order",
        "Sales rep",
        "Product",
        "Region",
        "Quantity",
        "Unit price",
        "Due date",
        "Status",
    ]
    save(folder / "orders.csv", [header, *(vars(row).values() for row in rows)])
    west = where(rows, region="West")
    return {
        "how many orders are overdue?": sum(r.due < TODAY for r in where(rows, status="Open")),
        "How many pumps were ordered in the South?": total(
            where(rows, product="Pump", region="South"), "units"
        ),
        "What is the total value of the cancelled orders?": sum(
            r.units * r.price for r in where(rows, status="Cancelled")
        ),
        "Top 3 sales reps by quantity": leaders(by(rows, "rep", lambda g: total(g, "units")), 3),
        "Which order has the highest unit price?": [max(rows, key=lambda r: r.price).number],
        "What share of the West's orders is still open?": 100
        * len(where(west, status="Open"))
        / len(west),
        "How many of Dina Nair's orders have not been cancelled?": sum(
            r.status != "Cancelled" for r in where(rows, rep="Dina Nair")
        ),
    }


def contracts(folder, dice):
    clients = [
        a + b + "有限公司"
        for a in ("恒远", "瑞丰", "金桥", "天马", "博雅")
        for b in ("机械", "电子", "建材")
    ]
    rows = [
        Row(number=f"HT{YEAR}{n:04}", day=a_day(dice), area=one_of(dice, ["华东", "华南", "华北", "西南"]),
            client=one_of(dice, clients), seller=one_of(dice, NAMES),
            amount=dice.randint(50, 12_000) / 100, margin=dice.randint(50, 400) / 10)
        for n in range(700)
    ]  # fmt: skip
    header = ["合同编号", "签订日期", "大区", "客户", "业务员", "合同金额（万元）", "毛利率"]
    lines = [
        [r.number, f"{YEAR}年{r.day.month}月{r.day.day}日", r.area, r.client, r.seller, r.amount, f"{r.margin}%"]
        for r in rows
    ]  # fmt: skip
    last = ["合计", "", "", "", "", round(total(rows, "amount"), 2)]
    save(folder / "销售合同台账.xlsx", [["销售合同台账"], header, *lines, last, ["制表人：销售部"]])

    def signed(some):
        return total(some, "amount")

    south = "华南大区的合同总额是多少？"
    months = by([Row(month=f"{r.day:%Y-%m}", amount=r.amount) for r in rows], "month", signed)
    return {
        south: signed(where(rows, area="华南")),
        (south, "那3月份呢？"): signed([r for r in where(rows, area="华南") if r.day.month == 3]),
        "超过100万的合同有几份？": sum(r.amount > 100 for r in rows),
        "哪个业务员签的合同金额最高？": leaders(by(rows, "seller", signed)),
        "瑞丰电子的平均毛利率是多少？": average(where(rows, client="瑞丰电子有限公司"), "margin"),
        "去年下半年一共签了多少份合同？": sum(r.day.month > 6 for r in rows),
        "我们一共有多少家签约客户？": len(by(rows, "client")),
        "哪个月的合同额最低？": leaders(months[::-1]),
    }


def stock(folder, dice):
    rows = [
        Row(code=f"WL-{n:04}", kind=one_of(dice, ["紧固件", "电气件", "密封件", "刀具", "劳保用品"]),
            store=one_of(dice, ["一号库", "二号库", "三号库"]), held=dice.randint(0, 3000),
            least=dice.randint(50, 500), price=dice.randint(50, 90_000) / 100,
            keeper=dice.choice([*NAMES[:4], ""]))
        for n in range(560)
    ]  # fmt: skip
    header = ["物料编码", "类别", "仓库", "库存数量", "安全库存", "单价", "保管员"]
    lines = [
        [r.code, r.kind, r.store, f"{r.held:,}", r.least, f"{r.price}元", r.keeper] for r in rows
    ]
    save(folder / "库存表.csv", [header, *lines])
    dear = [r.code for r in where(rows, kind="刀具") if r.price >= 850]
    return {
        "有多少种物料低于安全库存？": sum(r.held < r.least for r in rows),
        "二号库的库存总价值是多少？": sum(r.held * r.price for r in where(rows, store="二号库")),
        "各类别的库存数量分别是多少？": [
            n for _, n in by(rows, "kind", lambda g: total(g, "held"))
        ],
        "没有保管员的物料有多少种？": len(where(rows, keeper="")),
        "列出单价不低于850元的刀具": dear,
        "最贵的密封件单价是多少？": max(r.price for r in where(rows, kind="密封件")),
        "除了一号库，其他仓库一共有多少件电气件？": total(
            [r for r in where(rows, kind="电气件") if r.store != "一号库"], "held"
        ),
    }


def shipments(folder, dice):
    ports = (
        "Rotterdam Hamburg Gdansk Oslo Bilbao Genoa Riga Cork Porto Malmo Turku Varna Split Brest"
    )
    rows = [
        Row(number=f"WB{70_000 + n}", day=a_day(dice), port=one_of(dice, ports.split()),
            carrier=one_of(dice, ["Nordline", "Swift Cargo", "Blue Anchor", "Transalp"]),
            mode=one_of(dice, ["Road", "Sea", "Air", "Rail"]), weight=dice.randint(20, 9000),
            freight=dice.randint(5000, 600_000) / 100, damaged=dice.choice(["No"] * 7 + ["Yes"]))
        for n in range(900)
    ]  # fmt: skip
    header = [
        "Waybill",
        "Shipped",
        "Destination",
        "Carrier",
        "Mode",
        "Weight",
        "Freight (EUR)",
        "Damaged",
    ]
    lines = [
        [r.number, f"{r.day:%d/%m/%Y}", r.port, r.carrier, r.mode, f"{r.weight:,} kg", f"{r.freight:,.2f}", r.damaged]
        for r in rows
    ]  # fmt: skip
    last = [
        "TOTAL",
        "",
        "",
        "",
        "",
        f"{total(rows, 'weight'):,} kg",
        f"{total(rows, 'freight'):,.2f}",
        "",
    ]
    save(folder / "shipments.csv", [header, *lines, last])
    by_air = "How many shipments went by air?"
    return {
        "How much freight have we paid Swift Cargo altogether?": total(
            where(rows, carrier="Swift Cargo"), "freight"
        ),
        by_air: len(where(rows, mode="Air")),
        (by_air, "What about by rail?"): len(where(rows, mode="Rail")),
        "How many shipments weighed more than 8 tonnes?": sum(r.weight > 8000 for r in rows),
        "Which carrier had the most damaged shipments?": leaders(
            by(where(rows, damaged="Yes"), "carrier")
        ),
        f"What was the total weight sent to Oslo in September {YEAR}?": total(
            [r for r in where(rows, port="Oslo") if r.day.month == 9], "weight"
        ),
        "How many different destinations do we ship to?": len(by(rows, "port")),
        "What percentage of shipments were damaged?": 100
        * len(where(rows, damaged="Yes"))
        / len(rows),
    }


def staff(folder, dice):
    teams = ["Engineering", "Customer Care", "Finance", "Marketing", "Logistics", "Legal"]
    salaries = dice.sample(range(28_000, 140_000, 50), 540)
    rows = [
        Row(number=f"E{1000 + n}", team=one_of(dice, teams), office=one_of(dice, ["Dublin", "Lyon", "Graz"]),
            contract=one_of(dice, ["Permanent", "Fixed-term", "Intern"]),
            hired=TODAY - timedelta(days=dice.randint(30, 4000)), salary=salary,
            bonus=dice.randint(0, 90) * 100)
        for n, salary in enumerate(salaries)
    ]  # fmt: skip
    groups = ["Employee", "Team", "Office", "Contract", "Hired", "Annual pay", ""]
    lines = [["Staff list"], groups, ["", "", "", "", "", "Salary", "Bonus"]]
    save(folder / "staff.xlsx", lines + [list(vars(row).values()) for row in rows])

    def salary(some):
        return average(some, "salary")

    return {
        "What's the average salary in Finance?": salary(where(rows, team="Finance")),
        "How many interns are there in Lyon?": len(where(rows, contract="Intern", office="Lyon")),
        "Who are the five best-paid employees?": [
            r.number for r in sorted(rows, key=lambda r: -r.salary)[:5]
        ],
        f"How many people were hired before {YEAR - 5}?": sum(
            r.hired.year < YEAR - 5 for r in rows
        ),
        "Show the total bonus for each office": [
            n for _, n in by(rows, "office", lambda g: total(g, "bonus"))
        ],
        "Which team has the lowest average salary?": leaders(by(rows, "team", salary)[::-1]),
        "How many employees earn between 50,000 and 70,000?": sum(
            50_000 <= r.salary <= 70_000 for r in rows
        ),
    }


def receivables(folder, dice):
    buyers = [
        a + b for a in ("东海", "长青", "宏图", "银河") for b in ("商贸", "医药", "食品", "物流")
    ]
    rows = [
        Row(number=f"FP{880_000 + n}", buyer=one_of(dice, buyers),
            branch=one_of(dice, ["上海分公司", "成都分公司", "武汉分公司", "西安分公司"]), day=a_day(dice),
            due=a_deadline(dice), amount=100 * dice.randint(10, 3000), state=one_of(dice, ["已收款", "未收款"]))
        for n in range(760)
    ]  # fmt: skip

    def typed(amount):
        return f"{amount / 10_000:g}万元" if amount >= 100_000 else f"{amount:,}元"

    header = ["发票号", "客户名称", "所属机构", "开票日期", "到期日", "应收金额", "收款状态"]
    lines = [[r.number, r.buyer, r.branch, r.day, r.due, typed(r.amount), r.state] for r in rows]
    save(folder / "应收账款.xlsx", [["应收账款明细表"], [], header, *lines])
    unpaid = where(rows, state="未收款")

    def owed(some, **wanted):
        return total(where(some, **wanted), "amount")

    return {
        "还有多少钱没收回来？": owed(unpaid),
        "有多少张发票已经逾期？": sum(r.due < TODAY for r in unpaid),
        "长青医药的应收金额一共是多少？": owed(rows, buyer="长青医药"),
        "未收款金额最多的三个客户是谁？": leaders(by(unpaid, "buyer", owed), 3),
        "成都分公司25万元以上的发票有几张？": sum(
            r.amount >= 250_000 for r in where(rows, branch="成都分公司")
        ),
        f"{YEAR}年第一季度开票总金额是多少？": owed([r for r in rows if r.day.month <= 3]),
        "上海分公司的应收金额占全部的百分之几？": 100
        * owed(rows, branch="上海分公司")
        / owed(rows),
        "武汉分公司和西安分公司的应收金额相差多少？": abs(
            owed(rows, branch="武汉分公司") - owed(rows, branch="西安分公司")
        ),
    }


def production(folder, dice):
    shops = ["冲压车间", "注塑车间", "装配车间", "包装车间"]
    rows = [
        Row(day=a_day(dice), shop=one_of(dice, shops), shift=one_of(dice, ["白班", "夜班"]),
            leader=one_of(dice, NAMES), planned=dice.randint(800, 1200), made=dice.randint(700, 1400),
            scrap=dice.randint(0, 60), stopped=dice.randint(0, 180))
        for _ in range(600)
    ]  # fmt: skip
    lines = [
        ["日期", "车间", "班次", "班组长", "计划产量", "实际产量", "废品数", "停机时间（分钟）"]
    ]
    for shop in shops:
        own = where(rows, shop=shop)
        lines += (list(vars(row).values()) for row in own)
        figures = [total(own, name) for name in ("planned", "made", "scrap", "stopped")]
        lines.append(["", "小计", "", "", *figures])
    save(folder / "生产日报.csv", lines)
    made = "注塑车间总共生产了多少？"
    return {
        made: total(where(rows, shop="注塑车间"), "made"),
        (made, "其中夜班是多少？"): total(where(rows, shop="注塑车间", shift="夜班"), "made"),
        "哪个车间的废品最多？": leaders(by(rows, "shop", lambda g: total(g, "scrap"))),
        "没有完成计划产量的记录有多少条？": sum(r.made < r.planned for r in rows),
        "孙志强的班组平均停机多少分钟？": average(where(rows, leader="孙志强"), "stopped"),
        "停机超过2小时的有多少次？": sum(r.stopped > 120 for r in rows),
        "装配车间5月份单班最高产量是多少？": max(
            r.made for r in where(rows, shop="装配车间") if r.day.month == 5
        ),
    }


def tickets(folder, dice):
    sites = ["Head office", "Depot", "Call centre", "Showroom"]
    rows = [
        Row(number=f"T-{n:04}", day=a_day(dice), site=one_of(dice, sites), agent=one_of(dice, PEOPLE),
            topic=one_of(dice, ["Printer", "Network", "Password", "Laptop", "Email"]),
            priority=one_of(dice, ["Low", "Medium", "High"]), hours=dice.randint(1, 160) / 4,
            cost=dice.randint(500, 90_000) / 100, state=one_of(dice, ["Closed", "Pending"]))
        for n in range(650)
    ]  # fmt: skip
    header = [
        "Ticket",
        "Logged",
        "Site",
        "Agent",
        "Topic",
        "Priority",
        "Hours",
        "Cost (£)",
        "State",
    ]
    save(folder / "IT tickets.xlsx", [header, *(list(vars(row).values()) for row in rows)])
    depot = "What have the depot's tickets cost us?"
    return {
        depot: total(where(rows, site="Depot"), "cost"),
        (depot, "And just in October?"): total(
            [r for r in where(rows, site="Depot") if r.day.month == 10], "cost"
        ),
        "How many high priority tickets are pending?": len(
            where(rows, priority="High", state="Pending")
        ),
        "On average, how many hours does a network ticket take?": average(
            where(rows, topic="Network"), "hours"
        ),
        "Which agent logged the most hours?": leaders(
            by(rows, "agent", lambda g: total(g, "hours"))
        ),
        "What's the most common topic at the showroom?": leaders(
            by(where(rows, site="Showroom"), "topic")
        ),
        "Number of tickets per site": [n for _, n in by(rows, "site")],
        "How many tickets took less than 2 hours?": sum(r.hours < 2 for r in rows),
        "What proportion of tickets are about passwords?": 100
        * len(where(rows, topic="Password"))
        / len(rows),
        "Which tickets cost more than £890?": [r.number for r in rows if r.cost > 890],
    }


def claims(folder, dice):
    rows = [
        Row(number=f"BX{n:05}", day=a_day(dice), person=one_of(dice, NAMES),
            team=one_of(dice, ["市场部", "研发部", "采购部", "行政部", "售后部"]),
            kind=one_of(dice, ["差旅费", "招待费", "办公费", "培训费"]),
            amount=dice.randint(3000, 1_500_000) / 100, state=one_of(dice, ["已报销", "审批中", "已驳回"]))
        for n in range(720)
    ]  # fmt: skip
    header = ["单据号", "申请日期", "申请人", "部门", "费用类型", "金额（元）", "状态"]
    lines = [[*vars(row).values()] for row in rows]
    save(
        folder / "报销明细.csv",
        [header, *lines, ["总计", "", "", "", "", round(total(rows, "amount"), 2), ""]],
    )

    def claimed(some=rows, **wanted):
        return total(where(some, **wanted), "amount")

    return {
        "研发部的差旅费一共多少？": claimed(team="研发部", kind="差旅费"),
        "被驳回的单据有几张？": len(where(rows, state="已驳回")),
        "谁申请的金额最多？": leaders(by(rows, "person", claimed)),
        "一万元以上的报销有多少笔？": sum(r.amount >= 10_000 for r in rows),
        "招待费平均每笔多少钱？": average(where(rows, kind="招待费"), "amount"),
        "按部门统计一下总金额": [n for _, n in by(rows, "team", claimed)],
        "7月到9月的培训费合计是多少？": claimed(
            [r for r in rows if 7 <= r.day.month <= 9], kind="培训费"
        ),
        "市场部的金额占比是多少？": 100 * claimed(team="市场部") / claimed(),
        "周海涛最大的一笔是多少钱？": max(r.amount for r in where(rows, person="周海涛")),
        "不算行政部，审批中的单据有多少张？": sum(
            r.team != "行政部" for r in where(rows, state="审批中")
        ),
    }


SHEETS = {
    "tune": (expenses, orders, contracts, stock),
    "report": (shipments, staff, receivables, production),
    "fresh": (tickets, claims),
}


def write(folder, part):
    """Write one half's sheets. Give each question's turns, and the figures or names that answer it."""
    folder.mkdir(parents=True, exist_ok=True)
    return [
        ([asked] if isinstance(asked, str) else list(asked), answer if isinstance(answer, list) else [answer])
        for sheet in SHEETS[part]
        for asked, answer in sheet(folder, random.Random(sheet.__name__)).items()
    ]  # fmt: skip
