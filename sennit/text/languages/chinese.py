"""Chinese."""

import re
from collections.abc import Iterator
from functools import cache

from sennit.text.languages import chinese_times
from sennit.text.languages.everyday import CHINESE_TEXTS
from sennit.text.languages.language import TYPE_NAME, Language

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_BOOK_TITLE = re.compile(r"《([^《》\n]{2,30})》")
_MEASURES = "个种家款条项本部位"
_SURNAMES = (
    "李王张刘陈杨赵吴徐孙朱郭何罗郑梁谢宋唐韩冯邓曹彭肖董袁潘蒋蔡杜苏魏吕丁沈姚卢姜崔谭廖贾韦邹孟秦邱"
    "薛侯邵郝龚鲁"
)
"""The common ones that begin few ordinary words."""
_SURNAMES_IN_WORDS = "周马黄林胡曾余叶任钟陆汪钱毛孔江夏田"
"""These count only in a name of three characters."""
_FOREIGN_SOUND = (
    "[阿埃艾奥巴贝布茨达德蒂顿尔菲夫弗戈格哈基加卡凯克拉莱兰里利"
    "伦罗洛曼姆纳尼诺帕普乔萨瑟莎斯塔坦特瓦维沃西亚伊兹]"
)
"""What transcribed names are spelt with."""
_PLACES = (
    ".{1,2}[州洲京省县]|[中美英法德俄韩泰]国|[河湖][南北]|[山广][东西]|日本|印度|越南|巴西|瑞[士典]|荷兰"
    "|埃及|上海|天津|重庆|香港|澳门|台[湾北]|江[苏西]|浙江|安徽|福建|[云海济]南|四川|陕西|甘肃|青[海岛]"
    "|辽宁|吉林|西[藏安]|新疆|宁[夏波]|深圳|成都|武汉|长[沙春]|厦门|大连|沈阳|昆明|合肥|伦敦|巴黎|纽约|柏林"
)
_STUDIED = "(?:地方|知识点?|概念|内容|题目?|单词|卡片|笔记)"
_OFTEN = "(?:总是?|老是?|经常|常常?|一直|最?容易)"
_STRUGGLE = (
    f"(?:哪[些里儿]|什么){_STUDIED}?我?(?:{_OFTEN}?记不[住牢]|{_OFTEN}(?:[做答记]错|忘记?))"
    f"|{_OFTEN}(?:记不[住牢]|[做答记]错|忘记?)的?(?:哪些|什么|{_STUDIED})"
)
"""It asks where the trouble lies. 我记不住密码 knows, and wants help."""
_PROPER_TAGS = frozenset({"nr", "nrt", "nrfg", "ns", "nt", "nz"})


@cache
def _simplified() -> dict[int, int]:
    """By character, so that a span in the one form is the same span in the other."""
    from opencc import OpenCC

    written = [chr(code) for code in range(0x3400, 0xA000)]
    simplified = OpenCC("t2s").convert(" ".join(written)).split(" ")
    return {ord(a): ord(b) for a, b in zip(written, simplified, strict=True) if a != b}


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
        for word, tag in rjieba.tag(run[0].translate(_simplified())):
            if tag in _PROPER_TAGS and len(word) > 1:
                yield start, start + len(word)
            start += len(word)


CHINESE = Language(
    name="zh",
    letters=HAN,
    variants=_simplified,
    segment=_segment,
    particles="[的了是在有我你要该都就会请把被个]|我们|应该|一下|到底",
    interrogatives=(
        r"为什么|为何|是什么|什么时候|什么|怎么样|怎么|怎样|如何|多少|哪一?[些个里儿位种年]?|是谁"
        r"|谁|请问|是否|[吗呢]+(?=\W|$)"
    ),
    everyday_texts=CHINESE_TEXTS,
    topic_words="艺术 音乐 体育 法律 旅行 医学 宗教 时装 天气 商业 语言 家庭 农业 政治 电影 建筑",
    sample_words="发布",
    proper_nouns=_proper_nouns,
    sure_name=(
        f"[{_SURNAMES}].{{1,2}}|[{_SURNAMES_IN_WORDS}]..|{_PLACES}"
        f"|(?=...).*{_FOREIGN_SOUND}.*{_FOREIGN_SOUND}.*"
    ),
    after_name="》|公司|集团|大学(?!生)|先生|女士|教授|[省县]|市(?!场)",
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
        "薄弱(?:点|环节|项)?|弱[点项]|短板|易错(?:点|题)?|错题(?!本)|(?:需要|应该|该|要|待)复习|没有?(?:掌握"
        "|记住)|掌握得?不好|不熟练?|" + _STRUGGLE
    ),
    names_weakness=f"弱|短板|易错|错题|掌握|{_STRUGGLE}",
    asks_reviews="复习",
    asks_due=("(?:卡片|闪卡|复习)[是有都已经快要]{0,4}[到过逾]期|[到过逾]期的?(?:卡片|闪卡|复习)"),
    asks_review_log=(
        "(?:都|已经)?[复温]习[了过]{1,2}(?:些?(?:什么|啥)|哪些|的)(?:笔记|卡片)?|复习(?:记录|历史)"
        rf"|^[\W我都]*(?:学习?|背(?=.{{0,12}}{_STUDIED}))[了过](?:些?(?:什么|啥)|哪些)"
    ),
    study_filler=(
        f"{_STUDIED}|多少|有没有|方面|哪[些里]|什么|比较|现在|目前|今天|最近|列出|总结|一下|我们?"
        "|[的了是在有还最里中内上]"
    ),
    first_person="[我咱俺]|本人",
    asks=(
        r"(?:为什么|什么|怎么|怎样|如何|多少|哪)(?!.{0,4}都)|是不是|有没有|能不能|可不可以|能否|请问"
        r"|[吗呢]\W*$|^\W*(?:请|麻烦)?你?(?:帮我|给我|告诉我|推荐|介绍|解释)"
    ),
    standing=(
        "喜欢|讨厌|偏[爱好]|最爱|爱[吃喝看听]|习惯|一向|从来?不|只[用看坐]|预算"
        "|不(?:太|怎么|再)?[坐用看爱]"
    ),
    constraint=(
        "过敏|不耐受?|忌口?|戒[了酒烟糖]|素食|吃素|清真|只[吃喝]|不(?:能|敢|太|怎么|再)?[吃喝碰抽]"
        "|不[能敢]|[吃喝穿坐用闻受]不[了惯]|害?怕(?!是)|恐高|晕[车船机]|怀孕|糖尿病|高血压|痛风|哮喘"
        "|轮椅|避免"
    ),
    change="现在|如今|不再|已经|其实|[改换搬][了到成用为家]|[刚新]|开始|取消|注销|辞职|跳槽|卖了|分手",
    instruction=(
        r"(?:回答|回复|答案).{0,12}(?:简[短洁单]|短|详细|中文|英文|不要)"
        r"|(?:用|说|简[短洁]).{0,8}(?:回答|回复|[跟和]我(?:说|聊|交流))"
        r"|(?:^|[，,请以就])叫我|称呼我|我叫(?![了过的个车他她你]|外卖)|我的名字"
        r"|^\W*(?:以后|今后|从现在[起开]始?)(?:请|都|不要|别)"
    ),
    pleasantries=(
        "谢谢|多谢|感谢|好的|好吧|[你您]好|再见|明白|知道了|收到|没问题|不错|太[好棒]|可以|是的|辛苦"
        "|[嗯哦啊呀哈了你好行对]"
    ),
    asks_what_assistant_said=(
        "你(?:之前|以前|上次|刚才|曾经?|当时|昨天)|你.{0,4}(?:推荐|建议|说|提到?|告诉我|给|写)[过了的]"
        "|你的(?:建议|推荐|回答)"
    ),
    seeks_advice="推荐|建议|应?该[吃买去选用怎]|什么好|哪.{0,3}好|有什么|有哪些|帮我|安排|攻略",
    refers_back=(
        r"(?<![其吉])[他她它]|[这那][个些里样件种项次]|^这(?![周月年])|^\W*(?:那么?|还有)|呢\W*$"
    ),
    ordinals={
        **{str(n): f"第[{n}{digit}][{_MEASURES}]" for n, digit in enumerate("一二三四五", 1)},
        "1": f"第[1一][{_MEASURES}]|前者",
        "-1": f"最后[一那]?[{_MEASURES}]|后者",
    },
    list_joiners="[和或]者?|以及",
    chat_filler="那么?|还有|然后|继续|详细|具体|展开|再?[说讲]+|一[下点]|[这那]个|[它他她]们?",
    code_intents={
        "find_definition": "定义|声明|签名",
        "find_usage": (
            "(?:谁|哪些?[里儿个]?|何处|什么地方).{0,12}(?:调用|使用|引用|用到|用了|依赖)"
            "|调用[者方点处]|被.{0,12}(?:调用|使用|引用)|(?:调用|使用|引用).{0,40}的(?:地方|位置)"
        ),
        "find_implementation": (
            f"实现|子类|继承|重写了|源码|哪[里儿]?.{{0,4}}处理|(?:混入了?|派生自) ?{TYPE_NAME}"
        ),
        "understand_flow": (
            "流程|调用链|调用路径|执行(?:过程|顺序|路径)|生命周期|原理|(?:如何"
            "|怎[么样]).{0,6}(?:工作|运行|运作)|发生了?什么"
            "|(?:如何|怎[么样]|会).{0,6}(?:调用?到|走到|到达) ?(?:x|[a-z_]{2})"
            "|[a-z] ?到 ?[a-z_][!-~]{0,80} ?的?(?:路径|链路)"
        ),
        "debug_error": (
            "报错|出错|崩溃|调试|排查|修复|不工作|不生效|(?:为什么|为何).{0,40}(?:失败|异常|错误"
            "|抛)"
        ),
        "refactor": "重构|重命名|改名|(?:修改|删除|改动).{0,40}影响",
    },
    asks_route="到",
    asks_recent="最近.{0,20}(?:改了|改动|修改了|变更)",
    recent_filler="最近|改了|改动了?|修改了|变更了?|什么|哪些|文件|代码|[有里中的]",
    asks_history="变更|改动|更新|历史|版本|发布|弃用|新增|修复|升级",
    asks_guidance="(?:如何|怎[么样])(?:使?用|安装|配置|部署)|我(?:们?)(?:该|应该|能|可以|要)|为什么|文档|教程|指南",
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
