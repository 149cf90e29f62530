package notice

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

var (
	failureWords = words.NewList(`error errors exception failure failed went_wrong not_found unavailable forbidden denied
		bad_request bad_gateway timeout timed_out maintenance oops whoops
		fehler erreur erro errore fout błąd chyba fel hata hiba ошибка помилка 오류 에러 エラー 错误 錯誤`)

	// With these and failureWords alone, a title is about nothing but the failure.
	fillerWords = text.Set(`a an the we re is was has been there something sorry but occurred unexpected unknown unhandled
		internal server application runtime database system http page request service gateway temporarily access
		search query went wrong not found bad timed out under down for in`)

	// crashMarks are how frameworks begin the page for an exception.
	crashMarks = []string{
		"server error in '/", "whitelabel error page", "fatal error:", "traceback (most recent call last)",
		"http status 500", "microsoft ole db provider", "parse error: syntax error",
	}
)

// IsError reports whether p says that the request failed, and little else. A
// record that is called "Error in the March report" does not.
func IsError(p *page.Page) bool {
	opening := strings.ToLower(text.Line(page.Text(p.Root), noText))
	if slices.ContainsFunc(crashMarks, func(mark string) bool { return strings.HasPrefix(opening, mark) }) {
		return true
	}
	own := measure(p.Root, isFrame)
	if own.text > littleText || own.entries > fewEntries {
		return false
	}
	if isOnlyFailure(heading(p)) || slices.ContainsFunc(p.TitleParts(), isOnlyFailure) || isOnlyFailure(opening) {
		return true
	}
	return slices.ContainsFunc(Alerts(p), func(a Alert) bool {
		rest := measure(p.Root, func(n *html.Node) bool { return n == a.Node || isFrame(n) })
		return a.Kind == Error && rest.isBare()
	})
}

func isOnlyFailure(line string) bool {
	if !words.Of(line).Has(failureWords) {
		return false
	}
	return !slices.ContainsFunc(text.Words(line), func(word string) bool {
		isStatus := !strings.ContainsFunc(word, unicode.IsLetter)
		return !isStatus && !fillerWords(word) && !words.Of(word).Has(failureWords)
	})
}
