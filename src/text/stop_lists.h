// The built-in stop words, separated by white space.
#pragma once

#include <string_view>

namespace thresher::stop_list {

// Function words, and the pieces that apostrophes leave of contractions.
inline constexpr std::string_view kEnglish = R"(
a an the this that these those each every either neither some any no all both another other others
such same own much many more most few fewer less least several enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones oneself
who whom whose which what whoever whatever whichever someone somebody something anyone anybody
anything everyone everybody everything none nobody nothing
about above across after against along alongside amid among amongst around as at before behind below
beneath beside besides between beyond by despite down during except for from in inside into near of
off on onto out outside over per since than through throughout till to toward towards under
underneath unlike until up upon versus via with within without
and or nor but so yet if unless whether because although though while whilst whereas once
when whenever where wherever whereby wherein whereupon whence why how however
am is are was were be been being have has had having do does did doing done
can cannot could may might must shall should will would ought
become becomes became becoming seem seems seemed seeming get gets got getting
not never ever always often sometimes usually seldom already still again soon now then afterwards
meanwhile formerly here there hereby herein thereby therein thereof thereafter elsewhere somewhere
anywhere everywhere nowhere away together
also too very quite rather just only even almost nearly mostly merely somewhat somehow anyhow anyway
perhaps maybe indeed instead else otherwise thus hence therefore accordingly consequently moreover
furthermore further nevertheless nonetheless likewise namely respectively especially really well
yes please etc eg ie vs former latter
s t d ll m re ve don doesn didn isn aren wasn weren hasn haven hadn couldn shouldn wouldn mustn
needn shan ain
)";

// Function words in all their forms, since stop words are matched before stemming.
inline constexpr std::string_view kRussian = R"(
я меня мне мной мною ты тебя тебе тобой тобою он его него ему нему им ним нем она ее нее ей ней ею
нею оно мы нас нам нами вы вас вам вами они их них ими ними себя себе собой собою
мой моя мое мои моего моей моему моим моих моими моем мою твой твоя твое твои твоего твоей твоему
твоим твоих твоими твоем твою свой своя свое свои своего своей своему своим своих своими своем свою
наш наша наше наши нашего нашей нашему нашим наших нашими нашем нашу ваш ваша ваше ваши вашего вашей
вашему вашим ваших вашими вашем вашу
этот эта это эти этого этой этому этим этих этими этом эту тот та то те того той тому тем тех теми
том ту такой такая такое такие такого такому таким таких такими таком такую
весь вся все всего всей всему всем всех всеми всю сам сама само сами самого самой самому самим самих
самом саму самый самая самое самые самым самых самую каждый каждая каждое каждые каждого каждой
каждому каждым каждом каждую любой любая любое любые любого любому любым любых любом любую другой
другая другое другие другого другому другим других другими другом другую иной иная иное иные иных
один одна одно одни одного одной одному одним одних одном одну оба обе обоих
кто кого кому кем ком что чего чему чем какой какая какое какие какого какому каким каких какими
каком какую который которая которое которые которого которой которому которым которых которыми
котором которую чей чья чье чьи никто никого никому ничто ничего ничем никакой никаких нечто
некоторый некоторые некоторых некоторым несколько нескольких сколько столько много многие многих мало
в во на с со к ко по о об обо от до из изо за у для без при про над под перед между через около
после среди против вокруг вместо кроме ради возле вдоль сквозь вне внутри согласно благодаря
и а но да или либо ни если чтобы чтоб как когда пока хотя хоть потому поэтому также тоже зато однако
причем поскольку будто словно ибо итак
не нет ли же ж бы б ведь вот вон даже лишь только именно разве неужели уж ну пусть нибудь кое таки
быть был была было были буду будешь будет будем будете будут будь будучи есть является являются
стать стал стала стало стали станет мочь могу можешь может можем можете могут мог могла могло могли
можно нельзя надо нужно должен должна должно должны
где куда откуда почему зачем здесь тут там туда сюда оттуда отсюда везде нигде тогда теперь сейчас
потом затем всегда никогда иногда часто уже еще опять снова вдруг сразу так иначе очень слишком почти
совсем вполне более менее больше меньше наиболее весьма просто вообще конечно например впрочем
наконец вместе т д п др
)";

// Particles, pronouns, prepositions, conjunctions, auxiliaries and the commonest adverbs, as the
// segmenter cuts them. Traditional spellings fold to these.
inline constexpr std::string_view kChinese = R"(
的 地 得 之 了 着 过 所 等 等等 们 吗 呢 吧 啊 呀 嘛 啦 哦 哈 么 呗 哇 嗯 哟 乎 矣 兮 而已 罢了 的话 似的
我 你 您 他 她 它 咱 我们 你们 他们 她们 它们 咱们 自己 大家 别人 人家 彼此 本人 有人
这 那 此 其 该 各 每 某 另 这个 那个 这些 那些 这样 那样 这么 那么 这里 那里 这儿 那儿 这种 那种 这次
这时 那时 这是 此时 如此 其中 其他 其它 其余 各个 各种 各自 每个 某个 某些 任何 所有 一切 有些 有的
谁 哪 啥 什么 怎么 怎样 怎么样 如何 为什么 为何 哪个 哪些 哪里 哪儿 多少 几
一 两 个 些 种 次 多 一些 一点 一下 一样 之一 许多 很多
在 于 从 自 向 往 到 对 给 把 被 将 让 使 以 为 由 与 同 跟 比 按 据 至 当 对于 关于 由于 为了 除了 根据
按照 依据 通过 经过 随着 针对 基于 至于 自从 作为 在于
上 下 中 里 内 前 后 时 之中 之间 之前 之后 之内 之外 之上 之下 以上 以下 以前 以后 以内 以外 以来 当中
和 及 或 而 且 并 但 却 则 若 如 因 虽 既 即 以及 或者 或是 还是 而且 并且 但是 可是 然而 不过 只是 因为
所以 因此 因而 于是 从而 进而 然后 如果 假如 要是 只要 只有 除非 否则 虽然 尽管 即使 无论 不论 不管 不但
不仅 既然 以便 以免 此外 另外 同时 甚至 及其 而是 例如 比如 总之 而言 来说
是 有 没 没有 无 不 未 非 别 不是 就是 也是 都是 还有 会 能 可 要 应 可以 能够 可能 应该 应当 必须 不能
不会 不要 来 去
也 都 就 还 又 再 才 只 仅 很 太 更 最 较 挺 已 曾 正 便 仍 亦 均 皆 已经 曾经 正在 将要 仍然 依然 一直
总是 非常 十分 特别 尤其 更加 比较 几乎 也许 或许 大概 其实 当然 只能 仅仅 不再 一起 一定 分别
)";

inline constexpr std::string_view kHadoop =
    "a about an and are as at be by com de en for from how in is it la of on or that the this to "
    "was what when where who will with www";

}  // namespace thresher::stop_list
