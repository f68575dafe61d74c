"""English."""

import Stemmer

from sennit.text.languages import english_times
from sennit.text.languages.everyday import ENGLISH_TEXTS
from sennit.text.languages.language import TYPE_NAME, Language

_KINDS = "class|function|func|fn|def|struct|method|interface|trait|enum|macro"

_AUXILIARY = "am|is|are|was|were|do|does|did|can|could|should|would|will|have|has"
_I = r"\b(?:i|we)(?:['’](?:m|re|ve|d))?(?: (?:am|are|have|would|do|also|just|still|much|\w+ly))*"
_NOT_OF_MIND = (
    r"(?! (?:\w+ly )?(?:know|think|wait|believe|sure|understand|remember|see|figure|decide|seem"
    r"|find|get|\w+ed)\b)"
)
"""In "I don't know" and "I can't wait", nothing lasting is denied."""

_STUDIED = r"(?:(?:flash ?)?cards?|notes?|topics?|concepts?|subjects?|chapters?|lessons?)"
_DID_I = r"(?:(?:did|have|had) (?:i|we)|(?:i|we)(?:['’]ve| have)?)(?: been| already| just)?"
_REVIEW = r"(?:review|revis|stud[yi]|practi[sc])(?:e|ed|ing)?\b"
_GO_OVER = r"(?:go|went|gone|going) (?:over|through)\b"
_NO_MORE = r"(?=(?:\W+(?:for|from|by|of|so far|right|now|lately|recently|please))*\W*$)"
"""Nothing follows that would make it a question about something else, as in "due to the bank"."""
_STRUGGLE = (
    rf"\b(?:where|what|which|{_STUDIED}) (?:do|am|have) i (?:been |\w+ly |still |most |always )?"
    r"(?:struggl(?:e|ed|ing)|ha(?:ve|ving|d) (?:the most )?(?:trouble|difficulty)"
    r"|keep (?:getting wrong|forgetting|failing))\b(?! to\b)"
)
"""It asks where the trouble lies. "I am struggling with the printer" knows, and wants help."""
_TYPES = r"(?:class|module|type|struct|model|trait)(?:e?s)?"
_AT_LAST = "(?:eventually|ultimately|indirectly|transitively)"
_ADOPTS = r"(?:includes?|prepends?|mix(?:es)? in|derives? from|conforms? to)"

ENGLISH = Language(
    name="en",
    stem=Stemmer.Stemmer("english", 0).stemWord,
    segment=str.split,
    stop_words=(
        "a about after again all also am an and any are as at be because been before being "
        "between both but by can could did didn do does doesn doing don during each for from had "
        "has have having he her here hers herself him himself his how i if in into is isn it its "
        "itself just me might more most much my myself no nor not of on once only or other our "
        "ours over she should so some such than that the their theirs them themselves then there "
        "these they this those through to too until very was wasn we were what when where which "
        "while who whom whose why will with would you your yours"
    ),
    clitics=r"(?<=\w)['’](?:s|t|re|ve|ll|d|m)\b",
    abbreviation_words="Mr Ms Dr St Jr Sr vs No Mrs e.g i.e",
    everyday_texts=ENGLISH_TEXTS,
    topic_words=(
        "art music sports law travel medicine religion fashion weather business language family "
        "farming politics film architecture"
    ),
    sample_words="what did we decide about the release",
    name_particles="of|of the|de|del|van|von|der|da|di|la|le|du",
    name_article_words="the",
    opener_words=(
        "add ask build buy call change check choose click close configure copy create dear delete "
        "download edit email enable enter every find fix follow get give go hello hi import "
        "install join keep launch learn let make many meet move open press read remove restart run "
        "save see select send set start tell thanks try type update use using visit watch write"
    ),
    modifier_keys="Ctrl|CTRL|Alt|ALT|Shift|SHIFT|Cmd|CMD|Esc|ESC|Fn",
    definition=(
        r"([\"“]?[A-ZÀ-ÖØ-Þ\d][^\s(),]*(?: [^\s(),]+){0,7}?)"
        r"(?: ?\([^\n]{0,200}?\))?(?:,[^.\n]{1,120},)? (?:is|was|are|were) (?:an?|the|one)\b"
    ),
    possessive=r"['’]s?(?!\w)",
    speaker_pronouns=(("I", "my"), ("you", "your")),
    time_phrases=english_times.GRAMMAR,
    month_words=english_times.MONTH_NAMES.replace("|", " "),
    weekday_words=english_times.WEEKDAYS.replace("|", " "),
    date_in_file_name=(
        r"(?<![a-z\d])(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov"
        r"|dec)[a-z]{0,6}(?: \d\d?(?:st|nd|rd|th)?,?)? (?:19|20)\d\d(?!\d)"
    ),
    asks_when=(
        r"^\W*(?:when|since when|how long|(?:in |on )?(?:what|which) (?:year|month|week|date"
        r"|day))\b"
    ),
    answer_kinds={
        "who": r"\b(?:who|person)\b",
        "when": r"\b(?:when (?:did|do|does|is|was|will|are|were)|date|time|day|year)\b",
        "where": r"\b(?:where|location|place|file)\b",
        "why": r"\b(?:why|reasons?|rationale|causes?|what (?:makes|made|led))\b",
        "amount": r"\bhow (?:many|much|long|often)\b|\b(?:number|amount|period)\b",
        "what": r"^\W*(?:(?:in|on) )?(?:what|which|how(?! many| much| long| often))\b",
    },
    recall_filler=(
        r"\b(?:wr[io]te|written|note[sd]?|sa(?:y|id)|happen(?:ed)?|work(?:ed|ing)?|discuss(?:ed)?"
        r"|talk(?:ed)?|jot(?:ted)?|down|everything|anything|show|list)\b"
    ),
    next_question=r",?\s+and\s+(?=(?:also\s+)?(?:what|wh(?:o|om|ose|en|ere|y|ich)|how)\b)",
    negation=r"\b(?:not|never|without|cannot)\b|n['’]t\b",
    numerals="first|second|third|last|two|three|four|five",
    opposite_words=(
        "before/after on/off enable/disable start/stop open/close add/remove buy/sell "
        "import/export encode/decode encrypt/decrypt install/uninstall increase/decrease min/max "
        "minimum/maximum upload/download read/write best/worst oldest/youngest born/die up/down "
        "in/out out/back login/logout"
    ),
    asks_weak_spots=(
        rf"{_STRUGGLE}|\b(?:am i|i am|i['’]m|was i|have i been|are we|we['’]re)\s+(?:\w+\s+)?"
        r"(?:weak(?:est)?|shaky|struggling|forgetting|worst|bad at)\b|\bi\s+(?:keep\s+)?"
        r"(?:struggled?|forget(?:ting)?|g[eo]t(?:ting)? wrong)\b|\b(?:should i|i should|i need to"
        r"|i have to)\s+(?:review|revise|study|practi[sc]e)\b|\b(?:my|our)\s+weak(?:est"
        r"|ness(?:es)?)?\b|\bdue for (?:review|revision)\b|\bweak(?:est)?[ -](?:spots?|points?"
        r"|areas?|topics?|concepts?)\b|^\W*weaknesses\b"
        rf"|\bmy worst {_STUDIED}\b"
    ),
    names_weakness=rf"\b(?:weak\w*|shaky|worst|bad at)\b|{_STRUGGLE}",
    asks_reviews=r"\b(?:review|revise|revision|study|practi[sc]e)\b",
    asks_due=(
        r"\b(?:flash ?|(?<!credit )(?<!debit ))cards(?: (?:that|are|do|i|have|still))*"
        r" (?:over)?due\b(?! to\b)(?: for (?:review|revision))?"
        r"|^\W*(?:\b(?:what|which|how|many|show|list|me|my|is|are|do|i|have|there|any|anything"
        r"|else|still|reviews|s)\b\W+)+(?:over)?due(?: (?:flash ?)?cards| reviews"
        rf"| (?:for|to) (?:review|revision))?{_NO_MORE}"
    ),
    asks_review_log=(
        rf"\b(?:(?:what|which|show|list)(?: (?:me|what|all|the))*|{_STUDIED}(?: that)?) {_DID_I}"
        rf" (?:{_REVIEW}|{_GO_OVER}{_NO_MORE})"
        rf"|\bmy (?:(?:review|study) (?:log|history)\b|(?:recent |latest )?reviews{_NO_MORE})"
    ),
    study_filler=(
        rf"\b(?:{_STUDIED}|spots?|points?|areas?|things?|show|list|tell|many|need|now|next|right"
        r"|so far|still|currently|lately|recent(?:ly)?|today|biggest|main|please)\b"
    ),
    first_person=r"\b(?:i|me|my|mine|myself|we|us|our)\b",
    asks=(
        rf"^\W*(?:(?:so|and|but|also|or) )?(?:(?:{_AUXILIARY})(?:n['’]t)? (?:i|you|we|it|there|that"
        rf"|this|my)\b|(?:what|which|who|how|where|when|why)(?:['’]s\b| (?!(?:i|we|you|it|he|she"
        rf"|they|the|my|a)\b)(?:\w+ ){{0,3}}?(?:{_AUXILIARY}|about)\b)|(?:please )?(?:tell|give"
        r"|show|help|remind|find) me\b|(?:please )?(?:suggest|recommend|explain|summari[sz]e)\b)"
    ),
    standing=(
        rf"{_I} (?:prefer|(?<!d )(?:like|love)(?! (?:the|that|this|your|those|these|how|it)\b)"
        r"|enjoy|hate|dislike|detest|tend to|stick|rather|always|never|only|usually|rarely"
        rf"|no longer|(?:don['’]?t|not){_NOT_OF_MIND})\b|\baver(?:sion|se)\b"
        r"|\bmy (?:favou?rite|preference|budget)"
    ),
    constraint=(
        rf"{_I} (?:(?:can['’]?t|cannot|won['’]t|mustn['’]t){_NOT_OF_MIND}"
        r"|(?:try to |tend to )?avoid|refuse"
        r"|steer|stay away|(?:gave|given) up|quit|stopped|(?:don['’]?t|not|never|no longer"
        r"|only) (?:eat|drink|smoke|drive|fly)|(?:afraid|scared|terrified) of|get \w*sick)\b"
        r"|\b(?:allerg|intoleran)|phobi[ac]|\b(?:i|we|my)\b.{0,30}\b(?:vegan|vegetarian|pescatarian"
        r"|diabet\w+|co?eliac|halal|kosher|keto|pregnant|sober|teetotal|\w+-free|diet|wheelchair"
        r"|asthma|disabled|deaf|colou?r-?blind)\b"
    ),
    change=(
        r"\b(?:now|nowadays|no longer|any ?more|instead|actually|again|new|just|from now|these days"
        r"|(?:mov|switch|chang|replac|upgrad|relocat|reschedul|postpon|cancell?|clos|start|stopp"
        r"|join|swapp)(?:ed|ing)|sold|quit|left|broke up|gave up)\b"
    ),
    instruction=(
        r"^\W*(?:please )?(?:from now on|(?:always|never) (?!(?:mind|here|had|been|saw|a|an|the"
        r"|give up|\w+[^e]ed)\b))"
        r"|\b(?:my name is|my name['’]s|call me(?! (?:an?|back|at|when|later|tomorrow)\b)"
        r"|my pronouns)\b"
        r"|(?:^\W*(?:please )?(?:keep|make|don['’]?t|do not|use|give|no)|\bi (?:prefer|like))\b"
        r".{0,40}\b(?:answers|replies|responses|explanations|emojis?|bullet|units)\b"
        r"|^\W*(?:please )?(?:only )?(?:answer|reply|respond|speak|talk|write to)(?: to)?(?: me)?"
        r"(?: only)? (?:in|with|\w+ly)\b"
    ),
    pleasantries=(
        r"\b(?:thanks?|thx|cheers|ok(?:ay)?|sure|ye(?:s|ah|p)|nope|hi|hello|hey|bye|great|good|nice"
        r"|cool|perfect|awesome|wow|oh|got it|sounds|makes sense|helpful|helps|a lot|right|alright"
        r"|advice|suggestions?|tips|info|yay|appreciate|noted|please|really|ideas?|welcome|see)\b"
    ),
    asks_what_assistant_said=(
        r"\b(?:did|have|had) you\b|\byou(?:['’]ve| have| had)? (?:\w+ly |just )?(?:\w+[^e]ed|said"
        r"|told|gave|given|wrote|written|sent|showed|made|came up)\b|\byour (?:\w+ )?(?:advice"
        r"|answer|reply|(?:recommend|suggest|explan)\w*ions?)\b|\b(?:assistant|chatbot)\b"
    ),
    seeks_advice=(
        r"\b(?:suggest|recommend|advi[cs]e|ideas?|tips|best|good|options)(?:ations?|ions?)?\b"
        r"|\b(?:should|could|can|shall) (?:i|we)\b|\b(?:i|we) (?:should|could)\b|\bwhat are some\b"
        r"|\b(?:can|could|would) you (?:help|give|find|show|plan)\b|\b(?:help|find) me\b"
    ),
    refers_back=(
        r"\b(?:he|she|him|his|hers?|they|them|their|its?|those|these(?! days)|the (?:former|latter"
        r"|same))\b|\b(?:this|that)\b(?=\s*(?:\W*$|one\b|\w+\W*$))(?!\s+(?:week|month|year|morning"
        r"|quarter))|(?<!\bis )(?<!\bare )\bthere\W*$|^\W*(?:(?:and |so )?(?:what|how) about|and)\b"
    ),
    ordinals={
        "1": r"\bthe (?:first|1st|former)\b",
        "2": r"\bthe (?:second|2nd)\b",
        "3": r"\bthe (?:third|3rd)\b",
        "4": r"\bthe (?:fourth|4th)\b",
        "5": r"\bthe (?:fifth|5th)\b",
        "-1": r"\bthe (?:last|latter|final)\b",
    },
    item_words="one option item choice suggestion idea point step",
    list_joiners=r"\b(?:and|or)\b",
    chat_filler=r"\b(?:tell|explain|else|please|exactly|go|ok|continue|details?|elaborate)\b",
    code_intents={
        "find_definition": (
            r"\b(?:defin(?:itions?|ed)|declar(?:ations?|ed)|signatures?)\b|\b(?:go|jump) to def"
            r"|\bwhere (?:is|are|'s) (?:the )?(?:class|function|struct|type|interface|enum"
            r"|constant)\b|^where(?: is|'s) \S{1,80}$"
        ),
        "find_usage": (
            r"\b(?:who|what|which \w{1,20}|(?:everything|places|code|functions) that) (?:calls?"
            r"|uses?|invokes?|imports?|references?|depends? on)\b|\b(?:callers?|call ?sites?"
            r"|usages|references (?:to|of)|(?:usage|uses) of|calls to)\b|\bwhere\b.{0,80}\b(?:used"
            r"|called|invoked|referenced|imported|instantiated)\b|\bwhere do (?:we|i|you) (?:use"
            r"|call)\b|\b(?:used|called) (?:by|from|anywhere)\b"
        ),
        "find_implementation": (
            r"\bimplement(?:s|ed|ations?|ers|ors)?\b|\b(?:subclass(?:es)?|overrides"
            r"|inherits? from)\b|\b(?:who|what|which \w{1,20}) extends?\b|\bsource (?:code )?(?:of"
            r"|for)\b|\bwhere\b.{0,80}\b(?:handled|computed|performed|done)\b"
            rf"|\b(?:who|what|(?:what|which) {_TYPES}|{_TYPES} that) {_ADOPTS} {TYPE_NAME}"
        ),
        "understand_flow": (
            r"\b(?:flows?|life ?cycle|call (?:chain|graph|path|stack|sequence)|code ?path"
            r"|execution (?:path|order)|step[ -]by[ -]step|end[ -]to[ -]end|walk (?:me )?through"
            r"|what happens (?:when|after|before|if)|trace (?:the|how|a|from))\b"
            r"|\bhow\b.{0,80}\b(?:works?|reach(?:es)?|reached from|gets? (?:from|to)|ends? up)\b"
            r"|(?:^|\b(?:the|an?|any) )(?:path|route|chain) (?:from|between) \S{1,80} (?:to|and)"
            rf" \S{{1,80}}$|\b{_AT_LAST} (?:call|reach)"
        ),
        "debug_error": (
            r"\b(?:debug(?:ging)? (?:the|this|a|an|why)|bugs?|crash(?:es|ed|ing)?|segfaults?"
            r"|panicked|segmentation fault|most recent call last|(?:is|keeps) (?:failing|broken)"
            r"|fix|(?:not|n't) work(?:ing)?|fail(?:s|ed|ing)? with|(?:getting|got"
            r"|get) an? \w{0,40}error)\b|n't work|\bwhy\b.{0,80}(?:\b(?:fail|throw|rais|hang|break"
            r"|panic)|error\b|exception\b)|(?:error|exception|\bpanic)(?:\[\w{1,8}\])?: "
        ),
        "refactor": (
            r"\b(?:refactor(?:ing)?|restructure|rename (?!(?:a |the )?(?:file|folder|director))"
            r"|extract (?:an? |the )?(?:method|function|class)|(?:safe to|if (?:i|we)) (?:change"
            r"|remove|delete|move|modify)|impact of (?:chang|remov)ing|change the signature"
            r"|what (?:would )?breaks)"
        ),
    },
    asks_route=(
        r"\b(?:reach(?:e[sd])?|gets? (?:from|to)|ends? up|from \S{1,80} to|between \S{1,80} and"
        rf"|{_AT_LAST} calls?)\b"
    ),
    asks_recent=(
        r"\b(?:changed|modified|edited|touched)\b.{0,60}\b(?:recently|lately)\b"
        r"|\b(?:what|which)\b.{0,20}\brecently (?:changed|modified|edited)\b"
        r"|\b(?:recent|latest|newest) (?:changes|edits)(?: (?:to|in|of)\b|\W*$)"
    ),
    recent_filler=(
        r"\b(?:change[sd]|modified|edit(?:s|ed)|touched|recent(?:ly)?|late(?:ly|st)|newest"
        r"|wh(?:at|ich) files|the code(?:base)?|folder|directory|repo(?:sitory)?|project)\b"
    ),
    asks_history=(
        r"\b(?:change(?:s|d|log)|history|news?|releases?d?|versions?|v?\d+\.\d+|deprecat\w+|added"
        r"|removed|fixed|introduced|upgrad\w+|when (?:was|were|did))\b"
    ),
    asks_guidance=(
        r"\b(?:how to|(?:do|can|should|must) (?:i|we|you)|why|docs|documentation|readme|guides?"
        r"|tutorials?|faq|(?:upgrad|migrat)\w+ (?:from|to))\b"
    ),
    asks_tests=(
        r"\b(?:tests|tested|specs|(?:unit|integration|a|the|which|what) test|test (?:case|for|that"
        r"|of)|test_\w|pytest|unittest)|_test\b"
    ),
    asks_examples=(
        r"(?<!for )\b(?:examples?|demos?|sample (?:code|usage|app))\b|\bhow (?:do i|to"
        r"|can i) use\b"
    ),
    asks_source=r"\b(?:how|where|source)\b",
    asks_legacy=r"\b(?:legacy|deprecated|vendor|compat)",
    asks_exports=r"\b(?:re-?)?export|\bimport",
    before_version=r"\bv(?:ersion )?",
    kind_before_symbol=rf"\b(?:{_KINDS})(?: named| called)? $",
    kind_after_symbol=rf" (?:{_KINDS})\b",
    prose_after_kind=r"(?:class|enum|interface|trait) \w+|\w+ \w*[^s]s",
    never_a_symbol=_KINDS
    + (
        r"|an?|the|this|that|these|those|which|what|whose|who|where|when|how|why|each|every|any"
        r"|some|one|no|my|our|your|its|their|of|for|to|in|on|at|by|with|from|as|and|or|not|if|is"
        r"|are|was|be|do|does|did|has|have|can|should|will|would|it|i|we|you|named|called|used"
        r"|uses?|calls?|base|abstract|static|private|public|helper|utility|async|generic|same"
        r"|other|another|first|parent|child|custom|definitions?|declarations?|signatures?|names?"
        r"|body|implementations?|work|works|\w{3,}(?:ed|ing)|handles|returns|takes|creates"
        r"|implements|about|inside|within|like|responsible"
    ),
    code_filler=f"(?:{_KINDS})s?|"
    + (
        "(?:type|constant|definition|declaration|signature|usage|caller|site|reference|test"
        "|implementation|example|flow|chain|place|override)s?|(?:sub)?class(?:es)?|code|source"
        "|(?:call|import|implement|extend|inherit|refactor|depend|work|break|happen)(?:s|ed|ing)?"
        "|(?:use|define|declare|invoke|rename|change|remove|reference|instantiate)[sd]?|find|show"
        "|list|go|jump|explain|safe|anywhere"
    ),
    code_filler_in_phrase=rf"path|route|reached|mix(?:es)?|(?:include|prepend|derive|conform)s?|{_AT_LAST}",
    date_property_words=("date created datecreated createdat creationdate createddate createdtime"),
    fallback_date_property_words="time published pubdate publishdate",
    people_property_words="author authors people attendees participants",
    tag_property_words="tags tag",
    template_words="templates template",
    placeholder_caption=(
        r"(?:pasted )?(?:image|img|screenshot|alt text)[\d _-]*|center|left|right"
    ),
    column_words=(
        "account action activity address advantage after age album amount answer artist "
        "assigned assignee at attribute author back balance before benefit birthday book brand "
        "by capital category cause chapter city class client code color colour column command "
        "comment company cons contact content cost count country county course created credit "
        "currency customer date day deadline debit default definition department desc "
        "description destination detail disadvantage dish dose due duration duty effect email "
        "employee end event example family feature fee field file first folder format frequency "
        "from front full function gender genre given goal grade group habitat height how id "
        "impact index ingredient input invoice issue item job key kind label language last lead "
        "length lesson level link location mail maker manager manufacturer material meaning "
        "measure member message method metric mobile model modified month name nationality no "
        "note number occupation of option order organisation organization origin outcome output "
        "owner page parameter part password path payee people per period person phone phrase "
        "place position postcode price priority problem product project property pros province "
        "publisher purpose qty quantity quarter question rank rate rating reason recipe ref "
        "reference region remark required requirement responsible result review risk role room "
        "route score section setting sex shift site size sku solution source speaker species "
        "staff stage start state status step street student subject sum summary supplier "
        "surname symptom tag target task tax teacher team term text ticket time timestamp title "
        "to tool topic total town translation treatment type unit updated url usage use user "
        "username value variety vendor venue version website week weight what when where who "
        "why width word year zip"
    ),
    missing_value=r"n/?a|nan|null|none|nil|unknown|tb[acd]",
    ordinal_suffix="st|nd|rd|th",
    chapter_number=r"chapter\s+([\w-]{1,20})",
    nothing_found="I found nothing relevant to that.",
    quotes_without_llm="No LLM is set, so these are the best-matching sentences, quoted:",
    quotes_after_llm_failed=(
        "The LLM is unavailable, so these are the best-matching sentences, quoted:"
    ),
)
