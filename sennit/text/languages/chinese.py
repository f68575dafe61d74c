"""Chinese."""

import re
from collections.abc import Iterator

from sennit.text.languages import chinese_times
from sennit.text.languages.language import Language

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_BOOK_TITLE = re.compile(r"《([^《》\n]{2,30})》")
_PROPER_TAGS = frozenset({"nr", "nrt", "nrfg", "ns", "nt", "nz"})


def _segment(text: str) -> list[str]:
    import rjieba  # Loads a dictionary, which English text never needs.

    return list(rjieba.cut(text))


def _proper_nouns(text: str) -> Iterator[tuple[int, int]]:
    if text.isascii():
        return
    yield from (match.span(1) for match in _BOOK_TITLE.finditer(text))
    for run in _HAN_RUN.finditer(text):
        import rjieba

        start = run.start()
        for word, tag in rjieba.tag(run[0]):
            if tag in _PROPER_TAGS and len(word) > 1:
                yield start, start + len(word)
            start += len(word)


CHINESE = Language(
    letters=HAN,
    variants=chinese_times.SIMPLIFIED,
    segment=_segment,
    particles="[的了是在有我你要该都就会请把被个]|我们|应该|一下|到底",
    interrogatives=(
        r"为什么|为何|是什么|什么时候|什么|怎么样|怎么|怎样|如何|多少|哪一?[些个里儿位种年]?|是谁"
        r"|谁|请问|是否|[吗呢]+(?=\W|$)"
    ),
    sample_words="发布",
    proper_nouns=_proper_nouns,
    definition=(
        rf"(《[^《》\n]{{2,30}}》|[{HAN}·]{{2,10}}?)(?:（[^\n]{{0,100}}?）)?，?"
        "是一[个种款部位名家条座本]"
    ),
    pronoun_subject="[这那它他她我你]",
    speaker_pronouns=(("我", "我"), ("你", "你")),
    time_phrases=chinese_times.GRAMMAR,
    date_in_digits=chinese_times.date_in_digits,
    date_in_file_name=r"(?<!\d)(?:19|20)\d\d年\d\d?月(?:\d\d?(?!\d))?",
    asks_when="什么时候|何时|哪一?[年天]|几月|多久",
    answer_kinds={
        "who": "谁",
        "when": "什么时候|何时",
        "where": "哪[里儿]",
        "why": "为什么|为何",
        "amount": "多少|多久",
    },
    recall_filler="我们?|写|记录?|笔记|说|做|发生|讨论|聊|下|内容|东西|[了的过些都有]",
    next_question="，?(?:以及|另外|还有)",
    negation="不|没",
    numerals="第?[一二三四五六七八九十]+",
    opposite_words="上/下 入/出 录/出 加/解 开/关 买/卖 增/删 增/减 前/后 高/低 大/小",
    asks_weak_spots=(
        "薄弱(?:点|环节|项)?|弱[点项]|短板|易错(?:点|题)?|(?:需要|应该|该|要|待)复习|没有?(?:掌握"
        "|记住)|掌握得?不好|不熟练?"
    ),
    asks_reviews="复习",
    study_filler=(
        "知识点?|概念|内容|地方|方面|哪[些里]|什么|比较|现在|目前|今天|最近|列出|总结|一下|我们?"
        "|[的了是在有还最里中内上]"
    ),
    refers_to_person="(?<![其吉])[他她]",
    refers_to_thing="(?<!其)它|[这那][个些里样件种项次]|^这(?![周月年])",
    ellipsis=r"^\W*(?:(?:and |so )?(?:what|how) about\b|and\b|那么?|还有)|呢\W*$",
    asks_for_person="(?<!是)谁",
    code_intents={
        "find_definition": "定义|声明|签名",
        "find_usage": (
            "(?:谁|哪些?[里儿个]?|何处|什么地方).{0,12}(?:调用|使用|引用|用到|用了|依赖)"
            "|调用[者方点处]|被.{0,12}(?:调用|使用|引用)|(?:调用|使用|引用).{0,40}的(?:地方|位置)"
        ),
        "find_implementation": "实现|子类|继承|重写了|源码|哪[里儿]?.{0,4}处理",
        "understand_flow": (
            "流程|调用链|调用路径|执行(?:过程|顺序|路径)|生命周期|原理|(?:如何"
            "|怎[么样]).{0,6}(?:工作|运行|运作)|发生了?什么"
        ),
        "debug_error": (
            "报错|出错|崩溃|调试|排查|修复|不工作|不生效|(?:为什么|为何).{0,40}(?:失败|异常|错误"
            "|抛)"
        ),
        "refactor": "重构|重命名|改名|(?:修改|删除|改动).{0,40}影响",
    },
    asks_tests="测试|单测",
    asks_examples="示例|例子|样例|范例|用法",
    asks_source="如何|怎[么样]|源码|哪里",
    asks_exports="导[入出]",
    kind_before_symbol="(?:函数|类|方法|结构体|接口) ?$",
    kind_after_symbol=" ?(?:这个)?(?:函数|类(?![型似别])|方法|结构体|接口)",
    date_property_words="日期 创建时间 创建日期",
    people_property_words="作者 参会人",
    tag_property_words="标签",
    template_words="模板",
    sync_folders={
        "Nutstore": "我的坚果云|坚果云",
        "Baidu Netdisk": "百度网盘同步空间",
    },
    placeholder_caption=r"(?:pasted )?图片[\d _-]*",
    column_words=(
        "主题 事项 产品 仓库 代码 价格 任务 优先级 优点 位置 余额 作者 例句 供应商 公司 "
        "内容 分数 分类 功能 单价 单位 单词 原因 参数 名字 名称 含义 员工 命令 品名 品牌 "
        "商品 团队 国家 地区 地址 地点 型号 城市 备注 姓名 字段 季度 学号 学生 定义 客户 "
        "小组 属性 岗位 工具 工号 年份 年龄 序号 开始时间 影响 性别 成员 成绩 截止日期 手机 "
        "指标 排名 措施 描述 摘要 教师 数量 文件 方法 日期 时间 星期 月份 术语 材料 来源 "
        "标签 标题 正面 步骤 活动 版本 状态 班级 生日 用户 用户名 用途 电话 目标 省份 示例 "
        "科目 章节 等级 答案 类别 类型 级别 结束时间 结果 编号 缺点 网址 翻译 职位 职务 "
        "联系人 联系方式 背面 要求 规格 角色 订单 词语 详情 语言 说明 课程 负责人 账号 费用 "
        "路径 输入 输出 选项 邮箱 部门 释义 重量 金额 链接 问题 阶段 项目 颜色 风险 默认值"
    ),
    missing_value="无|暂无|未知|待定",
    chapter_number=r"第\s?([\d零〇一二两三四五六七八九十百千]{1,8})\s?[章回]",
    nothing_found="没有找到相关内容。",
    quotes_without_llm="未配置语言模型，以下是引用的最相关原文：",
    quotes_after_llm_failed="语言模型不可用，以下是引用的最相关原文：",
)
