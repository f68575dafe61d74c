"""One small shop in each language: `checkout` calls `sumBasket`, which calls `applyTax`, and then
`sendReceipt`. `CardGateway` is a `PaymentGateway` where the language can say so."""

_SCRIPT = {
    "orders.{x}": """\
import { sendReceipt } from './mail';
import { sumBasket } from './pricing';

/** Takes an order from the basket to the receipt. */
export function checkout(basket) {
  const total = sumBasket(basket);
  sendReceipt(total);
  return total;
}
""",
    "pricing.{x}": """\
import { applyTax } from './levy';

export function sumBasket(basket) {
  return applyTax(basket.length);
}
""",
    "levy.{x}": "export function applyTax(amount) {\n  return amount * 2;\n}\n",
    "mail.{x}": "export function sendReceipt(total) {\n  console.log(total);\n}\n",
    "base.{x}": "export class PaymentGateway {\n  charge(amount) {\n    return 0;\n  }\n}\n",
    "card.{x}": """\
import { PaymentGateway } from './base';

export class CardGateway extends PaymentGateway {
  charge(amount) {
    return amount;
  }
}
""",
    "tests/levy.test.{x}": """\
import { applyTax } from '../levy';

export function checkDoubling() {
  expect(applyTax(1)).toBe(2);
}
""",
}
_C = {
    "shop.h": "int sumBasket(int n);\nint applyTax(int amount);\nvoid sendReceipt(int total);\n",
    "orders.{x}": """\
#include "shop.h"

/* Takes an order from the basket to the receipt. */
int checkout(int n) {
    int total = sumBasket(n);
    sendReceipt(total);
    return total;
}
""",
    "pricing.{x}": '#include "shop.h"\n\nint sumBasket(int n) {\n    return applyTax(n);\n}\n',
    "levy.{x}": "int applyTax(int amount) {\n    return amount * 2;\n}\n",
    "mail.{x}": 'void sendReceipt(int total) {\n    printf("%d", total);\n}\n',
    "tests/levy_test.{x}": '#include "../shop.h"\n\n'
    "int checkDoubling() {\n    return applyTax(1);\n}\n",
}


def _as(files, ending):
    return {name.replace("{x}", ending): text for name, text in files.items()}


SHOPS = {
    "python": {
        "orders.py": '''\
from .mail import sendReceipt
from .pricing import sumBasket


def checkout(basket):
    """Takes an order from the basket to the receipt."""
    total = sumBasket(basket)
    sendReceipt(total)
    return total
''',
        "pricing.py": "from .levy import applyTax\n\n\ndef sumBasket(basket):\n"
        "    return applyTax(len(basket))\n",
        "levy.py": "def applyTax(amount):\n    if amount < 0:\n"
        "        raise NegativeAmount('below zero')\n    return amount * 2\n",
        "errors.py": "class NegativeAmount(ValueError):\n    pass\n",
        "mail.py": "def sendReceipt(total):\n    print(total)\n",
        "base.py": "class PaymentGateway:\n    def charge(self, amount):\n        return 0\n",
        "card.py": "from .base import PaymentGateway\n\n\nclass CardGateway(PaymentGateway):\n"
        "    def charge(self, amount):\n        return amount\n",
        "tests/test_levy.py": "from ..levy import applyTax\n\n\ndef checkDoubling():\n"
        "    assert applyTax(1) == 2\n",
    },
    "javascript": _as(_SCRIPT, "js"),
    "typescript": _as(_SCRIPT, "ts"),
    "c": _as(_C, "c"),
    "cpp": {
        **_as(_C, "cpp"),
        "base.hpp": "class PaymentGateway {\npublic:\n  virtual int charge(int amount) = 0;\n};\n",
        "card.cpp": '#include "base.hpp"\n\nclass CardGateway : public PaymentGateway {\npublic:\n'
        "  int charge(int amount) override { return amount; }\n};\n",
    },
    "go": {
        "orders.go": "package shop\n\nfunc checkout(n int) int {\n\ttotal := sumBasket(n)\n"
        "\tsendReceipt(total)\n\treturn total\n}\n",
        "pricing.go": "package shop\n\nfunc sumBasket(n int) int {\n\treturn applyTax(n)\n}\n",
        "levy.go": "package shop\n\nfunc applyTax(amount int) int {\n\treturn amount * 2\n}\n",
        "mail.go": "package shop\n\nfunc sendReceipt(total int) {\n\tprintln(total)\n}\n",
        "base.go": "package shop\n\ntype PaymentGateway interface {\n\tCharge(amount int) int\n}\n",
        "card.go": "package shop\n\ntype CardGateway struct{}\n\n"
        "func (c CardGateway) Charge(amount int) int {\n\treturn amount\n}\n",
        "levy_test.go": "package shop\n\nfunc checkDoubling() int {\n\treturn applyTax(1)\n}\n",
    },
    "rust": {
        "lib.rs": "mod base;\nmod card;\nmod levy;\nmod mail;\nmod orders;\nmod pricing;\n",
        "orders.rs": "use crate::mail::sendReceipt;\nuse crate::pricing::sumBasket;\n\n"
        "pub fn checkout(n: u32) -> u32 {\n    let total = sumBasket(n);\n"
        "    sendReceipt(total);\n    total\n}\n",
        "pricing.rs": "use crate::levy::applyTax;\n\n"
        "pub fn sumBasket(n: u32) -> u32 {\n    applyTax(n)\n}\n",
        "levy.rs": "pub fn applyTax(amount: u32) -> u32 {\n    amount * 2\n}\n",
        "mail.rs": 'pub fn sendReceipt(total: u32) {\n    println!("{}", total);\n}\n',
        "base.rs": "pub trait PaymentGateway {\n    fn charge(&self, amount: u32) -> u32;\n}\n",
        "card.rs": "use crate::base::PaymentGateway;\n\npub struct CardGateway;\n\n"
        "impl PaymentGateway for CardGateway {\n"
        "    fn charge(&self, amount: u32) -> u32 {\n        amount\n    }\n}\n",
        "tests/doubling.rs": "use crate::levy::applyTax;\n\n"
        "fn checkDoubling() -> u32 {\n    applyTax(1)\n}\n",
    },
    "java": {
        "Orders.java": "class Orders {\n  static int checkout(int n) {\n"
        "    int total = Pricing.sumBasket(n);\n    Mail.sendReceipt(total);\n"
        "    return total;\n  }\n}\n",
        "Pricing.java": "class Pricing {\n  static int sumBasket(int n) {\n"
        "    return Levy.applyTax(n);\n  }\n}\n",
        "Levy.java": "class Levy {\n  static int applyTax(int amount) {\n"
        "    return amount * 2;\n  }\n}\n",
        "Mail.java": "class Mail {\n  static void sendReceipt(int total) {\n"
        "    System.out.println(total);\n  }\n}\n",
        "Base.java": "interface PaymentGateway {\n  int charge(int amount);\n}\n",
        "Card.java": "class CardGateway implements PaymentGateway {\n"
        "  public int charge(int amount) {\n    return amount;\n  }\n}\n",
        "LevyTest.java": "class LevyTest {\n  int checkDoubling() {\n"
        "    return Levy.applyTax(1);\n  }\n}\n",
    },
    "swift": {
        "Orders.swift": "func checkout(_ n: Int) -> Int {\n    let total = sumBasket(n)\n"
        "    sendReceipt(total)\n    return total\n}\n",
        "Pricing.swift": "func sumBasket(_ n: Int) -> Int {\n    return applyTax(n)\n}\n",
        "Levy.swift": "func applyTax(_ amount: Int) -> Int {\n    return amount * 2\n}\n",
        "Mail.swift": "func sendReceipt(_ total: Int) {\n    print(total)\n}\n",
        "Base.swift": "protocol PaymentGateway {\n    func charge(_ amount: Int) -> Int\n}\n",
        "Card.swift": "struct CardGateway: PaymentGateway {\n"
        "    func charge(_ amount: Int) -> Int {\n        return amount\n    }\n}\n",
        "Tests/LevyTests.swift": "func checkDoubling() -> Int {\n    return applyTax(1)\n}\n",
    },
}


SHOPS |= {
    "csharp": {
        "Orders.cs": "namespace Shop;\n\nclass Orders {\n  static int checkout(int n) {\n"
        "    var total = Pricing.sumBasket(n);\n    Mail.sendReceipt(total);\n"
        "    return total;\n  }\n}\n",
        "Pricing.cs": "namespace Shop;\n\nclass Pricing {\n"
        "  static int sumBasket(int n) => Levy.applyTax(n);\n}\n",
        "Levy.cs": "namespace Shop;\n\nclass Levy {\n  static int applyTax(int n) => n * 2;\n}\n",
        "Mail.cs": "namespace Shop;\n\nclass Mail {\n  static void sendReceipt(int total) {}\n}\n",
        "Base.cs": "namespace Shop;\n\ninterface PaymentGateway {\n  int Charge(int n);\n}\n",
        "Card.cs": "namespace Shop;\n\nclass CardGateway : PaymentGateway {\n"
        "  public int Charge(int n) => n;\n}\n",
        "LevyTests.cs": "namespace Shop.Tests;\n\nclass Checks {\n"
        "  int checkDoubling() => Levy.applyTax(1);\n}\n",
    },
    "kotlin": {
        "Orders.kt": "package shop\n\nfun checkout(n: Int): Int {\n  val total = sumBasket(n)\n"
        "  sendReceipt(total)\n  return total\n}\n",
        "Pricing.kt": "package shop\n\nfun sumBasket(n: Int) = applyTax(n)\n",
        "Levy.kt": "package shop\n\nfun applyTax(amount: Int) = amount * 2\n",
        "Mail.kt": "package shop\n\nfun sendReceipt(total: Int) = println(total)\n",
        "Base.kt": "package shop\n\ninterface PaymentGateway {\n  fun charge(n: Int): Int\n}\n",
        "Card.kt": "package shop\n\nclass CardGateway : PaymentGateway {\n"
        "  override fun charge(n: Int) = n\n}\n",
        "LevyTest.kt": "package shop\n\nfun checkDoubling() = applyTax(1)\n",
    },
    "php": {
        "orders.php": "<?php\nfunction checkout($n) {\n  $total = sumBasket($n);\n"
        "  sendReceipt($total);\n  return $total;\n}\n",
        "pricing.php": "<?php\nfunction sumBasket($n) {\n  return applyTax($n);\n}\n",
        "levy.php": "<?php\nfunction applyTax($amount) {\n  return $amount * 2;\n}\n",
        "mail.php": "<?php\nfunction sendReceipt($total) {\n  echo $total;\n}\n",
        "base.php": "<?php\ninterface PaymentGateway {\n  function charge($n);\n}\n",
        "card.php": "<?php\nclass CardGateway implements PaymentGateway {\n"
        "  function charge($n) { return $n; }\n}\n",
        "tests/levy.php": "<?php\nfunction checkDoubling() {\n  return applyTax(1);\n}\n",
    },
    "ruby": {
        "orders.rb": "def checkout(n)\n  total = sumBasket(n)\n  sendReceipt total\n  total\nend\n",
        "pricing.rb": "def sumBasket(n)\n  applyTax(n)\nend\n",
        "levy.rb": "def applyTax(amount)\n  amount * 2\nend\n",
        "mail.rb": "def sendReceipt(total)\n  puts total\nend\n",
        "base.rb": "class PaymentGateway\n  def charge(n)\n    0\n  end\nend\n",
        "card.rb": "class CardGateway < PaymentGateway\n  def charge(n)\n    n\n  end\nend\n",
        "test/levy_test.rb": "def checkDoubling\n  applyTax(1)\nend\n",
    },
}
