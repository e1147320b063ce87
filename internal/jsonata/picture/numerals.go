package picture

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

func toLetters(n float64) string {
	var text []byte
	for ; n > 0; n = math.Floor((n - 1) / 26) {
		text = append(text, 'A'+byte(math.Mod(n-1, 26)))
	}
	slices.Reverse(text)
	return string(text)
}

func fromLetters(text string) (n float64) {
	for _, r := range text {
		if r < 'A' || r > 'Z' {
			return math.NaN()
		}
		n = n*26 + float64(r-'A'+1)
	}
	return n
}

var romanNumerals = []struct {
	text  string
	value int
}{
	{"M", 1000}, {"CM", 900}, {"D", 500}, {"CD", 400}, {"C", 100}, {"XC", 90},
	{"L", 50}, {"XL", 40}, {"X", 10}, {"IX", 9}, {"V", 5}, {"IV", 4}, {"I", 1},
}

func toRoman(n int) (text string) {
	for _, numeral := range romanNumerals {
		text += strings.Repeat(numeral.text, n/numeral.value)
		n %= numeral.value
	}
	return text
}

func fromRoman(text string) (n float64) {
	for _, numeral := range romanNumerals {
		for strings.HasPrefix(text, numeral.text) {
			text = text[len(numeral.text):]
			n += float64(numeral.value)
		}
	}
	if text != "" {
		return math.NaN()
	}
	return n
}

var (
	units = strings.Fields(`Zero One Two Three Four Five Six Seven Eight Nine Ten
		Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen`)
	tens       = strings.Fields("Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety")
	magnitudes = []struct {
		word  string
		zeros int
	}{{"Trillion", 12}, {"Billion", 9}, {"Million", 6}, {"Thousand", 3}, {"Hundred", 2}}
	irregularOrdinals = map[string]string{
		"One": "First", "Two": "Second", "Three": "Third", "Five": "Fifth",
		"Eight": "Eighth", "Nine": "Ninth", "Twelve": "Twelfth",
	}
)

func toWords(digits string, ordinal bool) string {
	text := cardinal(digits)
	if !ordinal {
		return text
	}
	last := strings.LastIndexAny(text, " -") + 1
	return text[:last] + ordinalOf(text[last:])
}

func cardinal(digits string) string {
	for _, magnitude := range magnitudes {
		split := len(digits) - magnitude.zeros
		if split <= 0 {
			continue
		}
		text := cardinal(digits[:split]) + " " + magnitude.word
		switch rest := strings.TrimLeft(digits[split:], "0"); len(rest) {
		case 0:
			return text
		case 1, 2:
			return text + " and " + cardinal(rest)
		default:
			return text + ", " + cardinal(rest)
		}
	}
	switch n, _ := strconv.Atoi(digits); {
	case n < len(units):
		return units[n]
	case n%10 == 0:
		return tens[n/10-2]
	default:
		return tens[n/10-2] + "-" + units[n%10]
	}
}

func ordinalOf(word string) string {
	if irregular, ok := irregularOrdinals[word]; ok {
		return irregular
	}
	if stem, ok := strings.CutSuffix(word, "y"); ok {
		return stem + "ieth"
	}
	return word + "th"
}

var wordValues = func() map[string]float64 {
	values := map[string]float64{}
	add := func(word string, value float64) {
		values[strings.ToLower(word)], values[strings.ToLower(ordinalOf(word))] = value, value
	}
	for i, word := range units {
		add(word, float64(i))
	}
	for i, word := range tens {
		add(word, float64(i+2)*10)
	}
	for _, magnitude := range magnitudes {
		add(magnitude.word, math.Pow10(magnitude.zeros))
	}
	return values
}()

var wordsPattern = "(?:" + strings.Join(slices.Sorted(maps.Keys(wordValues)), "|") + "|and|[-, ])+"

func fromWords(text string) float64 {
	// terms are to be added up. A magnitude multiplies the smaller terms before it.
	var terms []float64
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune("-, ", r) }) {
		value, known := wordValues[word]
		switch {
		case word == "and":
		case !known:
			return math.NaN()
		case value < 100 || len(terms) == 0:
			terms = append(terms, value)
		default:
			first := len(terms) - 1
			for first > 0 && terms[first-1] < value {
				first--
			}
			terms = append(terms[:first], sum(terms[first:])*value)
		}
	}
	if len(terms) == 0 {
		return math.NaN()
	}
	return sum(terms)
}

func sum(terms []float64) (total float64) {
	for _, term := range terms {
		total += term
	}
	return total
}
