"""Languages whose files declare their package, or reopen their types."""

from sennit.code.parsing import guess_code, read_code
from tests.code.test_references import edges


def test_csharp_usings_partial_classes_and_properties():
    store = "namespace {};\npublic partial class Store {{ public void Save() {{}} }}\n"
    texts = {
        "r/App.cs": """using Jobs.Data;
using Old = Legacy.Store;
namespace Jobs.Web {
  class App : Host {
    Store store;
    void Run(Old old) { store.Save(); store.Flush(); old.Save(); base.Start(); Host.Stop(); }
    Host Host { get; set; }
  }
}
""",
        "r/Data/Store.cs": store.format("Jobs.Data"),
        "r/Data/More.cs": "namespace Jobs.Data;\npartial class Store { void Flush() {} }\n",
        "r/Legacy/Store.cs": store.format("Legacy"),
        "r/Host.cs": "namespace Jobs;\nclass Host { void Start() {} void Stop() {} }\n",
    }
    assert edges(texts) == {
        "Data/Store.cs Store.Save",
        "Data/More.cs Store.Flush",
        "Legacy/Store.cs Store.Save",
        "Host.cs Host.Start",
        "Host.cs Host.Stop",
    }
    assert edges(texts, "inherits") == {"Host.cs Host"}


def test_kotlin_imports_companions_and_extensions():
    texts = {
        "r/App.kt": """package jobs
import jobs.data.Store
import jobs.util.*
import other.Timer

class App(private val store: Store) {
  val spare = Store.make()
  fun run() {
    store.save()
    spare.wipe()
    pause()
    Timer()
  }
}
""",
        "r/Store.kt": "package jobs.data\n\nclass Store {\n  fun save() {}\n"
        "  companion object {\n    fun make(): Store = Store()\n  }\n}\n",
        "r/Util.kt": "package jobs.util\n\nfun pause() {}\nfun Store.wipe() {}\nclass Timer\n",
        "r/Rival.kt": "package rival\n\nfun pause() {}\nclass Store {\n  fun save() {}\n}\n",
    }
    assert edges(texts) == {
        "Store.kt Store.save",
        "Store.kt Store.make",
        "Util.kt Store.wipe",
        "Util.kt pause",
    }


def test_csharp_extension_methods():
    texts = {
        "r/App.cs": """using Jobs.Sugar;
namespace Jobs;
class App {
  void Run(Store store, string name, IServiceCollection services) {
    store.Wipe(); store.Audit(); store.Persist(); name.Shout(); name.Hide(); name.Audit();
    services.AddJobs(); Console.Beep(); Devices.Speaker.Beep();
  }
}
""",
        "r/Store.cs": "namespace Jobs;\nclass Store : Base, IAudited {}\ninterface IAudited {}\n"
        "class Base { public void Persist() {} }\nclass Cache {}\n",
        "r/Sugar.cs": """namespace Jobs.Sugar;
static class Stores {
  public static void Wipe(this Store store) {}
  public static void Audit(this IAudited audited) {}
  public static void Persist(this Store store) {}
  public static string Shout(this string text) => text;
  public static void AddJobs(this IServiceCollection services) {}
  public static void Beep(this string text) {}
}
static class Caches { public static void Wipe(this Cache cache) {} }
""",
        "r/Far.cs": "namespace Far;\nstatic class Far { static void Hide(this string text) {} }\n",
    }
    sugar = {f"Sugar.cs Stores.{name}" for name in ("Wipe", "Audit", "Shout", "AddJobs")}
    assert edges(texts) == {*sugar, "Store.cs Base.Persist"}


def test_kotlin_and_java_use_each_other():
    kotlin = {
        "r/kotlin/Apps.kt": """package jobs
import jobs.data.Store

class App(private val store: Store) : Host() {
  fun launch(name: String) {
    store.persist()
    store.wipe()
    begin()
    name.shout()
  }
}

fun Store.wipe() {}
fun String.shout() {}
"""
    }
    java = {
        "r/java/jobs/Host.java": "package jobs;\nimport jobs.ui.Panel;\n"
        'class Host { void begin() { new App(null).launch(""); new Panel(); } }\n',
        "r/java/jobs/data/Store.java": "package jobs.data;\nclass Store { void persist() {} }\n",
        "r/java/old/Store.java": "package old;\nclass Store { void persist() {} }\n",
        "r/kotlin/Views.kt": "package jobs.ui\n\nclass Panel\n",
    }
    assert edges(kotlin | java) == {
        "java/jobs/data/Store.java Store.persist",
        "java/jobs/Host.java Host.begin",
        "kotlin/Apps.kt Store.wipe",
        "kotlin/Apps.kt String.shout",
    }
    assert edges(kotlin | java, "inherits") == {"java/jobs/Host.java Host"}
    assert edges(java | kotlin) == {
        "kotlin/Apps.kt App",
        "kotlin/Apps.kt App.launch",
        "kotlin/Views.kt Panel",
    }


def test_php_namespaces_traits_and_typed_properties():
    texts = {
        "r/App.php": r"""<?php
namespace Jobs;
use Jobs\Data\{Store as Db};
class App extends Host implements Loud {
    use Logs;
    function __construct(private Db $db) {}
    function run() {
        $this->db->save(); $this->shout(); parent::start(); new \Timer(); new Data\Store();
    }
}
""",
        "r/Store.php": "<?php\nnamespace Jobs\\Data;\nclass Store { function save() {} }\n",
        "r/Rival.php": "<?php\nnamespace Rival;\nclass Store { function save() {} }\n",
        "r/Host.php": "<?php\nnamespace Jobs;\nclass Host { function start() {} }\nclass Timer {}\n"
        "interface Loud { function shout(); }\ntrait Logs { function shout() {} }\n",
    }
    assert edges(texts) == {
        "Store.php Store.save",
        "Store.php Store",
        "Host.php Logs.shout",
        "Host.php Host.start",
    }
    assert edges(texts, "imports") == {"Store.php Store"}


def test_ruby_nesting_mixins_and_calls_without_brackets():
    store = "module {}\n  class Store\n    def save; end\n  end\nend\n"
    texts = {
        "r/lib/app.rb": """require_relative "jobs/store"
module Jobs
  class App
    include Logs
    def initialize
      @store = Store.new
    end

    def run(shout)
      @store.save if ready?
      shout
      shout.to_s
    end
  end
end
""",
        "r/lib/jobs/store.rb": store.format("Jobs"),
        "r/lib/rival.rb": store.format("Rival"),
        "r/lib/logs.rb": "module Jobs\n  module Logs\n    def ready?; end\n    def shout; end\n"
        "    def to_s; end\n  end\nend\n",
    }
    assert edges(texts) == {
        "lib/jobs/store.rb Jobs.Store",
        "lib/jobs/store.rb Jobs.Store.save",
        "lib/logs.rb Jobs.Logs.ready?",
    }
    assert edges(texts, "imports") == {"lib/jobs/store.rb"}
    assert edges(texts, "inherits") == {"lib/logs.rb Jobs.Logs"}


def test_text_that_only_looks_like_one_of_them_is_not_parsed():
    text = "def push(job)\n  queue = wrap(job)\nend\n"
    assert [use.name for use in read_code(text, "a.rb", 1200).code.references] == ["wrap"]
    assert guess_code(text).references == ()
