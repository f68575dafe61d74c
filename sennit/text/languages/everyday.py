"""Texts on unrelated subjects, each in English and in Chinese. The mean of their vectors is what a
model makes of a language, whatever is said in it."""

_PAIRS = (
    ("I left my umbrella on the bus again.", "我又把伞落在公交车上了。"),
    ("My sister teaches chemistry at a small school.", "我姐姐在一所小学校教化学。"),
    ("We usually walk along the river after dinner.", "我们通常晚饭后沿着河边散步。"),
    ("I have been meaning to repaint the hallway.", "我一直想把走廊重新刷一遍。"),
    ("I would rather wait until the prices come down.", "我宁愿等价格降下来再说。"),
    ("That sounds good, so let us try it next week.", "听起来不错，我们下周试试吧。"),
    ("How do I renew a passport?", "怎么换发护照？"),
    ("Who won the match?", "谁赢了比赛？"),
    ("Why does the compiler crash?", "编译器为什么崩溃？"),
    ("What should I plant in a shady corner?", "背阴的角落该种什么？"),
    ("When was the bridge built?", "这座桥是什么时候建的？"),
    ("quarterly sales figures", "季度销售数据"),
    (
        "The town lies on a plain between two ranges of hills. It had 12,400 inhabitants at the "
        "last census, most of whom work in farming or in the nearby quarries.",
        "该镇位于两片丘陵之间的平原上。上次人口普查时有居民12400人，多数务农或在附近的采石场工作。",
    ),
    (
        "Her third album was released in 1994 and reached the top ten in four countries. Critics "
        "praised its arrangements, though the tour that followed was cut short.",
        "她的第三张专辑于1994年发行，在四个国家进入前十。评论界称赞其编曲，但随后的巡演提前结束。",
    ),
    (
        "Cells that were treated with the compound divided more slowly than the controls. The "
        "effect depended on the dose, and disappeared within two days.",
        "经该化合物处理的细胞分裂速度慢于对照组。该效应与剂量相关，并在两天内消失。",
    ),
    (
        "To change a setting, open the console, choose the project and select Edit. The service "
        "restarts, and requests that arrive meanwhile are queued.",
        "要更改设置，请打开控制台，选择项目并点击编辑。服务会重启，其间到达的请求将排队等待。",
    ),
    (
        "Meeting notes: the supplier is two weeks late. We agreed to move the launch, and to look "
        "at the budget again before the holidays.",
        "会议记录：供应商延迟了两周。我们同意推迟发布，并在假期前重新审视预算。",
    ),
    (
        "Soften the onions in butter, add the lentils and the stock, and simmer for half an hour.",
        "用黄油把洋葱炒软，加入扁豆和高汤，小火煮半小时。",
    ),
    (
        "A tenant who wishes to end the lease must give written notice. The deposit is returned "
        "less the cost of any repairs.",
        "承租人如欲终止租约，须书面通知。押金在扣除维修费用后退还。",
    ),
    (
        "The old king died without an heir, and the provinces fought for thirty years before a "
        "treaty divided the land among them.",
        "老国王死后无嗣，各省争战三十年，最后以一纸条约瓜分了国土。",
    ),
    (
        "A grey heron stands at the edge of a frozen pond, with bare trees in the background.",
        "一只苍鹭站在结冰的池塘边，背景是光秃秃的树。",
    ),
    (
        "Here are a few things to consider. Start small, keep a record of what works, and give "
        "yourself time to adjust. Let me know if you need more detail.",
        "以下几点可供参考：从小处着手，记录有效的做法，给自己适应的时间。如需更多细节请告诉我。",
    ),
    (
        "The force on a body equals its mass times its acceleration, so a lighter cart moves off "
        "faster under the same push.",
        "物体所受的力等于质量乘以加速度，所以同样的推力下较轻的小车起步更快。",
    ),
    (
        "def total(rows):\n    return sum(row.amount for row in rows if row.paid)",
        "函数 total 遍历所有行，把已付款的金额相加后返回。",
    ),
)

ENGLISH_TEXTS, CHINESE_TEXTS = zip(*_PAIRS, strict=True)
