package jsonata_test

import "testing"

// The results in this file are those of the reference implementation, 2.0.6.

const order = `{"customer": {"name": "Ada", "tier": 2}, "note": null, "detail-type": "Placed", "meta": {"aws:EventId": "e-1"},
	"items": [{"sku": "A", "kind": "a", "qty": 1, "price": 2.5, "tags": ["x", "y"]},
		{"sku": "B", "kind": "b", "qty": 3, "price": 10, "tags": ["z"]},
		{"sku": "C", "kind": "a", "qty": 2, "price": 0.75, "tags": []}]}`

func TestPaths(t *testing.T) {
	checkOnOrder(t, []example{
		{"a field", "customer.name", `"Ada"`},
		{"a quoted step", `meta."aws:EventId"`, `"e-1"`},
		{"backticks", "`detail-type`", `"Placed"`},
		{"a missing field", "customer.age", ""},
		{"null is kept", `{"note": note, "exists": $exists(note)}`, `{"note":null,"exists":true}`},
		{"a path maps over an array", "items.sku", `["A","B","C"]`},
		{"arrays are flattened", "items.tags", `["x","y","z"]`},
		{"one result is unwrapped", "items[qty > 2].sku", `"B"`},
		{"[] keeps an array", "items[qty > 2].sku[]", `["B"]`},
		{"an index applies within each item", "items.tags[0]", `["x","z"]`},
		{"an index of the whole", "(items.tags)[-1]", `"z"`},
		{"several indexes", "items[[0, 2]].sku", `["A","C"]`},
		{"constructed arrays stay nested", "items.[sku, qty]", `[["A",1],["B",3],["C",2]]`},
		{"wildcard", "customer.*", `["Ada",2]`},
		{"descendants", "**.sku", `["A","B","C"]`},
		{"parent", `items.tags.(%.sku & ":" & $)`, `["A:x","A:y","B:z"]`},
		{"parent in a filter", `items[%.customer.name = "Ada"].sku`, `["A","B","C"]`},
		{"position", `items#$i[$i > 0].{"i": $i, "sku": sku}`, `[{"i":1,"sku":"B"},{"i":2,"sku":"C"}]`},
		{"join", "items@$a.items@$b[$a.qty < $b.qty].($a.sku & $b.sku)", `["AB","AC","CB"]`},
		{"grouping", "items{kind: $sum(qty)}", `{"a":3,"b":3}`},
		{"grouping with a position", "items#$i{kind: $i}", `{"a":[0,2],"b":1}`},
		{"sorting by two keys", "items^(kind, >qty).sku", `["C","A","B"]`},
		{"sorting then numbering", "items^(>price)#$i.[$i, sku]", `[0,"B",1,"A",2,"C"]`},
		{"the root from within a path", "items[0].$$.customer.name", `"Ada"`},
		{"sorting mixed types", `[1, "a"]^($)`, "T2007"},
	})
}

func TestOperators(t *testing.T) {
	checkOnOrder(t, []example{
		{"precedence", "1 + 2 * 3 - 8 / 4 % 3", "5"},
		{"negation", "-items[0].qty", "-1"},
		{"arithmetic on no value", "missing + 1", ""},
		{"arithmetic on a string", `"1" + 1`, "T2001"},
		{"concatenation converts", `1.5 & true & null & missing & [1] & {"a": 1}`, `"1.5truenull[1]{\"a\":1}"`},
		{"equality ignores key order", `{"a": 1, "b": [2]} = {"b": [2], "a": 1}`, "true"},
		{"no value is neither equal nor unequal", "[missing = 1, missing != 1]", "[false,false]"},
		{"membership", `["x" in items.tags, 9 in 9, 1 in []]`, "[true,true,false]"},
		{"strings order by UTF-16", `["a" < "b", "\uff5e" < "\ud83d\ude00", "ab" >= "a"]`, "[true,false,true]"},
		{"comparing unlike types", `1 < "2"`, "T2009"},
		{"and and or stop early", `[false and $error("no"), true or $error("no")]`, "[false,true]"},
		{"a condition with no else", "note ? 1", ""},
		{"ranges", "[1..3, 5..4, 7]", "[1,2,3,7]"},
		{"a fractional range", "[1..2.5]", "T2004"},
		{"a key given twice", `{"a": 1, "a": 2}`, "D1009"},
		{"a key that is not a string", "{1: 2}", "T1003"},
		{"blocks have their own scope", "($x := 1; ($x := 2); $x)", "1"},
		{"transform", `$ ~> |items|{"qty": qty * 2}, ["tags", "price", "kind"]| ~> $lookup("items")`, `[{"sku":"A","qty":2},{"sku":"B","qty":6},{"sku":"C","qty":4}]`},
		{"transform leaves its input alone", `($ ~> |customer|{"name": "Bo"}|; customer.name)`, `"Ada"`},
	})
}

func TestFunctions(t *testing.T) {
	checkOnOrder(t, []example{
		{"closure", "($adder := function($n) { function($m) { $n + $m } }; $adder(1)(2))", "3"},
		{"recursion", "($f := function($n) { $n < 2 ? 1 : $n * $f($n - 1) }; $f(10))", "3628800"},
		{"tail recursion", "($f := function($n, $s) { $n = 0 ? $s : $f($n - 1, $s + $n) }; $f(5000, 0))", "12502500"},
		{"partial application", `$substring(?, 0, 2)("hello")`, `"he"`},
		{"composition", `($trim ~> $uppercase)("  a  b ")`, `"A B"`},
		{"pipe", "items.qty ~> $sum() ~> $string", `"6"`},
		{"the context as an argument", "items.sku.$lowercase()", `["a","b","c"]`},
		{"a signature", "function($s, $n)<sn?:s> { $s }(1)", "T0410"},
		{"an unknown function", `$nope("1")`, "T1006"},
		{"a forgotten dollar sign", "sum([1])", "T1005"},
		{"higher-order functions", "$reduce($map($filter(items, function($v, $i) { $i > 0 }), function($v) { $v.qty }), function($a, $b) { $a * $b })", "6"},
		{"single", `$single(items, function($v) { $v.kind = "a" })`, "D3138"},
		{"aggregates", "[$sum([]), $max(items.qty), $min(items.qty), $average(items.qty), $count(missing), $max([])]", "[0,3,1,2,0]"},
		{"arrays", `[[$append(1, [2])], [$reverse([1, 2])], [$sort(["b", "a"])], [$zip([1, 2], [3])]]`, `[[1,2],[2,1],["a","b"],[[1,3]]]`},
		{"sort by a function", "$sort(items, function($a, $b) { $a.price < $b.price }).sku", `["B","A","C"]`},
		{"distinct", `$distinct([1, "1", 1, {"a": 1, "b": 2}, {"b": 2, "a": 1}, 0, -0])`, `[1,"1",{"a":1,"b":2},0]`},
		{"objects keep their order", `$merge([{"z": 1, "a": 2}, {"m": 3, "z": 4}])`, `{"z":4,"a":2,"m":3}`},
		{"keys and spread", "[$keys(items), $spread(customer)]", `["sku","kind","qty","price","tags",{"name":"Ada"},{"tier":2}]`},
		{"each and sift", `$each($sift(items[0], function($v) { $type($v) = "number" }), function($v, $k) { $k & $v })`, `["qty1","price2.5"]`},
		{"types", `[$type(null), $type(1), $type(""), $type(true), $type([]), $type({}), $type($sum)]`, `["null","number","string","boolean","array","object","function"]`},
		{"truth", `[$boolean([0, ""]), $boolean([0, 1]), $boolean({}), $not("0")]`, "[false,true,false,false]"},
		{"error", `$error("stop")`, "D3137"},
		{"assert", "$assert(1 = 2)", "D3141"},
	})
}

func TestText(t *testing.T) {
	checkOnOrder(t, []example{
		{"numbers as text", "[0.1 + 0.2, $string(0.1 + 0.2), $string(1234567890123445), 1e21, 1e-7, 123456789012345678901, -0]", `[0.30000000000000004,"0.3","1234567890123450",1e+21,1e-7,123456789012345680000,0]`},
		{"indented text", `$string({"a": [1, {}], "b": []}, true)`, `"{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": []\n}"`},
		{"escapes", `"\"\\\n\u0001</"`, `"\"\\\n\u0001</"`},
		{"characters, not bytes", `[$length("é😀"), $substring("é😀xy", -3, 2), $pad("é", -4, "😀-"), $uppercase("straße")]`, `[2,"😀x","😀-😀é","STRASSE"]`},
		{"around a separator", `[$substringBefore("a:b:c", ":"), $substringAfter("a:b:c", ":"), $substringAfter("a", ":")]`, `["a","b:c","a"]`},
		{"split and join", `$join($split("a, b,c", /,\s*/, 2), "+") & $join($split("xy", ""), "-")`, `"a+bx-y"`},
		{"contains", `[$contains("abc", "bc"), $contains("ABC", /b/i), $contains("é", /\bé/)]`, "[true,true,false]"},
		{"match", `$match("😀 ab12", /(?<word>[a-z]+)(x)?(\d+)/)`, `{"match":"ab12","index":3,"groups":["ab",null,"12"]}`},
		{"lookbehind and backreference", `$match("xaa yaa", /(?<=y)(a)\1/).index`, "5"},
		{"replace with groups", `$replace("John Smith", /(\w+) (\w+)/, "$2, $1 $$ $0 $3")`, `"Smith, John $ John Smith "`},
		{"replace with a function", `$replace("1 22", /\d+/, function($m) { $string($m.end) })`, `"1 4"`},
		{"replace a literal", `$replace("a.a.a", ".", "$0", 1)`, `"a$0a.a"`},
		{"an empty match", `$replace("ab", /x*/, "-")`, "D1004"},
		{"a custom matcher", `$split("a-b", function($s) { {"match": "-", "start": 1, "end": 2, "groups": [], "next": function() { missing }} })`, `["a","b"]`},
		{"base64", `[$base64encode("hi é"), $base64decode("aGkg6Q")]`, `["aGkg6Q==","hi é"]`},
		{"URLs", `[$encodeUrl("/a b?é=1"), $encodeUrlComponent("a b&(c)"), $decodeUrl("a%20%2F+"), $decodeUrlComponent("%2F%C3%A9")]`, `["/a%20b?%C3%A9=1","a%20b%26(c)","a %2F+","/é"]`},
		{"a malformed URL", `$decodeUrlComponent("%C3")`, "D3140"},
	})
}

func TestNumbers(t *testing.T) {
	checkOnOrder(t, []example{
		{"conversion", `[$number("1e2"), $number("0x1F"), $number(true), $number("007")]`, "[100,31,1,7]"},
		{"not a number", `$number("1 ")`, "D3030"},
		{"rounding", "[$round(2.5), $round(-3.5), $round(2.675, 2), $round(1250, -2), $floor(-1.5), $ceil(1.2), $abs(-1)]", "[2,-4,2.68,1200,-2,2,1]"},
		{"powers", "[$power(2, 10), $sqrt(16)]", "[1024,4]"},
		{"bases", "[$formatBase(255, 16), $formatBase(-5, 2), $formatBase(1e20, 16)]", `["ff","-101","56bc75e2d63100000"]`},
		{"decimal pictures", `[$formatNumber(1234.5, "#,##0.00"), $formatNumber(-0.25, "0%;(0%)"), $formatNumber(1234, "0.0e0"), $formatNumber(12, "0 metres")]`, `["1,234.50","(25%)","1.2e3","12 metres"]`},
		{"decimal symbols", `$formatNumber(1234.5, "#.##0,00", {"decimal-separator": ",", "grouping-separator": "."})`, `"1.234,50"`},
		{"a bad decimal picture", `$formatNumber(1, "0.0.0")`, "D3081"},
		{"integer pictures", `[$formatInteger(1234567, "#,##0"), $formatInteger(22, "0;o"), $formatInteger(2049, "I"), $formatInteger(28, "a"), $formatInteger(1140, "Ww;o")]`, `["1,234,567","22nd","MMXLIX","ab","One Thousand, One Hundred and Fortieth"]`},
		{"reading integers", `[$parseInteger("1,234", "#,##0"), $parseInteger("MMXLIX", "I"), $parseInteger("ab", "a"), $parseInteger("two million and twelfth", "w")]`, "[1234,2049,28,2000012]"},
	})
}

func TestTimes(t *testing.T) {
	checkOnOrder(t, []example{
		{"ISO 8601", `[$fromMillis(1767225600123), $fromMillis(0, (), "+0530"), $toMillis("2026-01-01T01:00:00.5+01:00"), $toMillis("2026-02")]`, `["2026-01-01T00:00:00.123Z","1970-01-01T05:30:00.000+05:30",1767225600500,1769904000000]`},
		{"not ISO 8601", `$toMillis("1 Jan 2026")`, "D3110"},
		{"a date picture", `$fromMillis(1767276000000, "[FNn,3-3] [D1o] [MNn] [Y01] [[[h]:[m] [PN]]] [z]", "-0500")`, `"Thu 1st January 26 [9:00 AM] GMT-05:00"`},
		{"weeks", `$fromMillis(1798761600000, "[X]-W[W01]-[F1] [w] [xn] [d]")`, `"2026-W53-5 5 december 1"`},
		{"reading by a picture", `[$toMillis("2nd Mar 2026 1:05 pm +02:00", "[D1o] [MNn,*-3] [Y] [h]:[m] [P] [Z]"), $toMillis("20260302", "[Y0001][M01][D01]"), $toMillis("2026/60", "[Y]/[d]")]`, "[1772449500000,1772409600000,1772323200000]"},
		{"text that does not fit", `$toMillis("soon", "[Y]")`, ""},
		{"a gap in a picture", `$toMillis("2026 5", "[Y] [D]")`, "D3136"},
		{"an unclosed picture", `$fromMillis(0, "[Y")`, "D3135"},
	})
}
