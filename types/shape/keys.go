package shape

import (
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

// A field's name is words with at most one short number, as in sha256 or
// @odata.count. Ids, dates, addresses, file names and prose are not.
var fieldName = text.Pattern(`^(@[a-z]+\.|[_$@#]{0,2})\pL[\pL\pM_:-]*?(\pL_?\d{1,3}(_?\pL[\pL_]*)?)?$|^\pL\d$`)

// IsData reports whether key looks like a value, such as an id or a date, and not like a name.
func IsData(key string) bool {
	const longestName = 64
	isName := isWords(key) || fieldName().MatchString(key)
	return len(key) > longestName || !isName || redact.LooksSecret(key)
}

// isWords knows the commonest names, so that most calls never compile fieldName.
func isWords(key string) bool {
	isOther := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }
	return key != "" && key[0] != '_' && !strings.ContainsFunc(key, isOther)
}

func maskData(key string) string {
	if IsData(key) {
		return AnyKey
	}
	return key
}

// isFieldWord knows the words that programmers end a field's name with.
var isFieldWord = text.Set(`id uid uuid key name title headline subject type kind status state code message
	error ok success data result hit item record row entry list node edge value content text body rendered raw summary
	description label url uri href link path slug self next prev previous first last cursor page limit offset total count
	size length width height number index version date time at on created updated modified start end from to min max more
	user author owner login email enabled active meta info detail query response amount price currency lat lng lon`)

func isFamiliar(key string) bool {
	words := text.Words(key)
	return len(words) > 0 && isFieldWord(text.Singular(words[len(words)-1]), strings.TrimSuffix(words[len(words)-1], "s"))
}

// maxFields is the most keys that a record has.
const maxFields = 200

// A verdict says what the keys of an object are.
type verdict int

const (
	areNames  verdict = iota // it is a record
	mayBeData                // nothing shows that it is one
	areData                  // it is a table, such as languages by size or users by name
)

// judgeKeys tells records from tables. A record shows itself by values that differ
// in kind, by well-known names, or by repeating in a list.
func (p place) judgeKeys(objects []jsontree.Object) verdict {
	fields := gather(objects, ownName)
	if len(fields) > maxFields {
		return areData
	}
	var odd, familiar, everywhere int
	for _, f := range fields {
		if IsData(f.key) {
			odd++
		} else if isFamiliar(f.key) || redact.IsSecretName(f.key) {
			familiar++
		}
		if len(f.values) >= len(objects) {
			everywhere++
		}
	}
	inTable := !p.listed && namesATable(p.key)
	repeats := p.listed && len(objects) > 1 && 2*everywhere >= len(fields)
	switch {
	case 2*odd > len(fields) && familiar == 0:
		return mayBeData // or names of an unusual form, as in user.name
	case familiar == len(fields) || !alike(fields):
		return areNames
	case inTable && !slices.Contains(fieldHolders, p.key), namedByValues(fields):
		return areData
	case inTable, odd > 0 && familiar == 0:
		return mayBeData
	case repeats, 3*familiar > len(fields), isEnvelope(fields):
		return areNames
	}
	return mayBeData
}

// fieldHolders are the plurals under which requests often group their fields.
var fieldHolders = []string{
	"args", "arguments", "attributes", "credentials", "details", "fields", "filters", "options",
	"parameters", "params", "preferences", "properties", "settings", "values", "variables",
}

// isEnvelope reports whether there is one key around a list or an object, as in {"issue": {…}}.
func isEnvelope(fields []field) bool {
	inside := fields[0].values
	return len(fields) == 1 && len(only[jsontree.Object](inside))+len(only[jsontree.Array](inside)) > 0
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
		total += len(f.values)
		if len(f.values) > 1 {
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
