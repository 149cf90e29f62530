package kb

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

// A field's name is words with at most one short number, as in sha256 or
// @odata.count. Ids, dates, addresses, file names and prose are not.
var fieldName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(@[a-z]+\.|[_$@#]{0,2})\pL[\pL\pM_:-]*?(\pL_?\d{1,3}(_?\pL[\pL_]*)?)?$|^\pL\d$`)
})

func looksLikeData(key string) bool {
	return len(key) > 64 || !isWords(key) && !fieldName().MatchString(key) || redact.LooksSecret(key)
}

// isWords knows the commonest names, so that most calls never compile fieldName.
func isWords(key string) bool {
	return key != "" && key[0] != '_' && !strings.ContainsFunc(key, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
}

func maskData(key string) string {
	if looksLikeData(key) {
		return AnyKey
	}
	return key
}

// fieldWords are the stems that programmers end a field's name with.
var fieldWords = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for word := range strings.FieldsSeq(`id uid uuid key name title headline subject type kind status state code message
		error ok success data result hit item record row entry list node edge value content text body rendered raw summary
		description label url uri href link path slug self next prev previous first last cursor page limit offset total count
		size length width height number index version date time at on created updated modified start end from to min max
		user author owner login email enabled active meta info detail query response amount price currency lat lng lon`) {
		stems[stem(word)] = true
	}
	return stems
})

// stem gives a noun's singular and plural one spelling.
func stem(word string) string {
	if base, found := strings.CutSuffix(word, "ies"); found {
		return base + "y"
	}
	return strings.TrimRight(word, "es")
}

func lastStem(name string) string {
	words := text.Words(name)
	if len(words) == 0 {
		return ""
	}
	return stem(words[len(words)-1])
}

// keyedByData reports whether the objects at p are tables, such as languages by
// size or users by name, rather than records. A record shows itself by values
// that differ in kind, by well-known names, or by repeating in a list.
func (p place) keyedByData(objects []jsontree.Object) bool {
	fields := gather(objects, func(key string) string { return key })
	if len(fields) > maxFields {
		return true
	}
	var odd, familiar, everywhere int
	for _, f := range fields {
		if looksLikeData(f.key) {
			odd++
		} else if fieldWords()[lastStem(f.key)] {
			familiar++
		}
		if len(f.values) >= len(objects) {
			everywhere++
		}
	}
	switch {
	case 2*odd > len(fields) && familiar == 0:
		return true
	case familiar == len(fields) || !alike(fields):
		return false
	case namesATable(p.key) || odd > 0 && familiar == 0 || namedByValues(fields):
		return true
	case p.listed && len(objects) > 1 && 2*everywhere >= len(fields), 3*familiar > len(fields):
		return false
	}
	// One key around a list or an object is an envelope, as in {"issue": {…}}.
	inside := fields[0].values
	return len(fields) > 1 || len(only[jsontree.Object](inside))+len(only[jsontree.Array](inside)) == 0
}

// alike reports whether the fields could be the rows of one table: their values
// are of one kind and, if they hold records, those share half their keys.
func alike(fields []field) bool {
	var firsts []jsontree.Value
	var records []jsontree.Object
	for _, f := range fields {
		first := f.values[0]
		firsts = append(firsts, first)
		if list, ok := first.(jsontree.Array); ok && len(list) > 0 {
			first = list[0]
		}
		if record, ok := first.(jsontree.Object); ok && len(record) > 0 {
			records = append(records, record)
		}
	}
	if len(kinds(firsts)) > 1 {
		return false
	}
	shared, total := 0, 0
	for _, f := range gather(records, maskData) {
		if total += len(f.values); len(f.values) > 1 {
			shared += len(f.values)
		}
	}
	return len(records) < 2 || 2*shared >= total
}

// namesATable reports whether key is a plural or says "by", as users and
// count_by_day do.
func namesATable(key string) bool {
	words := text.Words(key)
	if len(words) == 0 {
		return false
	}
	last, rest := words[len(words)-1], words[:len(words)-1]
	plural := strings.HasSuffix(last, "s") && !strings.HasSuffix(last, "ss") && !strings.HasSuffix(last, "us")
	return plural || last == "map" || slices.Contains(rest, "by") || slices.Contains(rest, "per")
}

// namedByValues reports whether the first key repeats a value of its own record,
// as in {"alice": {"login": "alice"}}.
func namedByValues(fields []field) bool {
	record, _ := fields[0].values[0].(jsontree.Object)
	return slices.ContainsFunc(record, func(m jsontree.Member) bool {
		s, _ := m.Value.(jsontree.String)
		return strings.EqualFold(string(s), fields[0].key) && !strings.Contains(m.Key, "type")
	})
}
