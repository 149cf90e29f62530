package reading

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A Count is what a page says of the size of its list.
type Count struct {
	Records     int  // if HasRecords
	HasRecords  bool // false if it only numbers its pages
	Vague       bool // it counts something, as "64 assets" does, that may not be the list's records
	Page, Pages int  // as in "1 / 4", or 0
}

// In the patterns, | stands between the texts of two elements.
const (
	gap       = `[\s\x{a0}|]*`
	amount    = `(\d{1,3}(?:[,.' \x{a0}\x{202f}]\d{3})+\b|\d+)`
	outOf     = gap + `(?:/|of|out of|von|sur|de|di|van|av|z|из)` + gap
	foundNoun = `(?:search )?(?:results?|records?|items?|entries|entry|matches|match|hits?|rows?|found|` +
		`ergebnisse?|treffer|einträge|résultats?|resultados?|risultati|resultaten|результат\pL*|건|件|条|條)`
	foundLead = `(?:found|total|count|results|records|matches|gefunden|ergebnisse|résultats|resultados|найдено|всего|총|전체|共|全)`
)

var (
	// The most telling first. Each captures the number of records last.
	recordsPatterns = []func() *regexp.Regexp{
		text.Pattern(`(?i)\d` + gap + `(?:-|–|—|\.\.|to|bis|à|a)` + gap + amount + outOf + amount),
		text.Pattern(`(?i)` + amount + gap + foundNoun + `(?:\PL|$)`),
		text.Pattern(`(?i)(?:^|\PL)` + foundLead + gap + `[:：(]?` + gap + amount),
	}
	pagesPattern = text.Pattern(`(?i)(?:^|[^\d/-])(\d{1,6})` + outOf + `(\d{1,6})(?:[^\d/]|$)`)
	vaguePattern = text.Pattern(amount + gap + `\pL{3,}`)
	// Such a number is not the list's size.
	otherCountPattern = text.Pattern(`(?i)(?:about|over|more than|approximately|약)` + gap + amount + `|` + amount +
		gap + `(?:\+|pages?\b|selected|\pL*` + gap + `(?:per|pro|par|por) )`)
)

// maxCountText is the longest text in which a count is looked for.
const maxCountText = 300

// CountIn returns the count that the element n gives, such as "Found 61",
// "1–20 of 61" or "1 / 4".
func CountIn(n *html.Node) (Count, bool) {
	var count Count
	said := textBesideLinks(n)
	if len(said) > maxCountText {
		return count, false
	}
	said = otherCountPattern().ReplaceAllString(said, "?")
	for _, pattern := range recordsPatterns {
		if m := pattern().FindStringSubmatch(said); m != nil && !count.HasRecords {
			count.Records, count.HasRecords = parseAmount(m[len(m)-1]), true
			said = strings.Replace(said, m[0], "?", 1)
		}
	}
	if m := pagesPattern().FindStringSubmatch(said); m != nil && parseAmount(m[1]) <= parseAmount(m[2]) {
		count.Page, count.Pages = parseAmount(m[1]), parseAmount(m[2])
		said = strings.Replace(said, m[0], "?", 1)
	}
	if m := vaguePattern().FindStringSubmatch(said); m != nil && !count.HasRecords {
		count.Records, count.HasRecords, count.Vague = parseAmount(m[1]), true, true
	}
	return count, count.HasRecords || count.Page > 0
}

// textBesideLinks leaves out links, which are a pager's numbers or lead to
// other lists, and keeps the texts of elements apart.
func textBesideLinks(n *html.Node) string {
	var said strings.Builder
	for inner := range page.Visible(n) {
		switch {
		case said.Len() > maxCountText:
			return said.String()
		case inner.Type != html.TextNode || strings.TrimSpace(inner.Data) == "":
		case page.Is(inner.Parent, atom.A, atom.Option, atom.Button):
			said.WriteString("?")
		default:
			words := strings.FieldsFunc(inner.Data, func(r rune) bool {
				return r < unicode.MaxASCII && unicode.IsSpace(r)
			})
			said.WriteString(strings.Join(words, " ") + "|")
		}
	}
	return said.String()
}

func parseAmount(written string) int {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, written)
	n, _ := strconv.Atoi(digits) // too many digits give the largest int
	return n
}

var nothingFoundPattern = text.Pattern(`(?i)\bno (?:\pL+ ){0,3}(?:results?|match(?:es|ing)?|found|hits)\b|` +
	`\bno (?:records|items|entries|data|posts|rows)\b|\bnothing (?:\pL+ ){0,2}(?:found|match|to (?:show|display))|` +
	`(?:\bnot|n['’]t) (?:match|return|find) any|keine (?:\pL+ ){0,2}(?:ergebnisse|treffer|einträge|gefunden)|` +
	`aucun (?:résultat|élément)|sin resultados|no se (?:han )?encontr|nenhum resultado|nessun risultato|` +
	`geen resultaten|brak wyników|ничего не найдено|(?:결과|자료|게시물|글|데이터)[이가] 없|` +
	`見つかりません|該当する.*ありません|没有找到|沒有找到|暂无数据`)

// SaysNothingFound reports whether a line of a page says that its list is empty.
func SaysNothingFound(line string) bool {
	return len(line) <= maxCountText && nothingFoundPattern().MatchString(line)
}
