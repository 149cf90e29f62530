package policy

import (
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/text"
)

var (
	readingWords = strings.Fields(`check count download export fetch filter find get history index info inspect
		list lookup opensearch parse preview query raw read resolve search show view`)

	changeWords = strings.Fields(`accept activate add approve authorize cancel change checkout clear commit confirm
		create deactivate del delete destroy disable drop edit enable erase execute follow increment insert invite
		like login logoff logout markread markseen patch pay publish purchase purge redeem reject remove reset
		restart revoke save send signin signout stop submit subscribe terminate toggle transfer trigger unfollow
		unlike unpublish unsubscribe update upload upsert vote`)
	changePhrases = strings.Fields(`log-out sign-out mark-as-read mark-as-seen`)
	changeStems   = strings.Fields(`삭제 수정 등록 저장 로그아웃 전송 결제 승인 취소`)

	// A GET named get-commit or list-transfer is about these, not doing them.
	changeNouns = strings.Fields(`commit patch transfer trigger upload`)

	// Old sites route by a field. Under a verb key the value always names what
	// to do; under a mode key it may be anything.
	verbKeys = strings.Fields(`act action cmd command do operation`)
	modeKeys = strings.Fields(`method mode op`)

	overrideNames = strings.Fields(`_method x-http-method-override x-method-override x-http-method
		x-original-url x-rewrite-url x-original-method x-forwarded-host`)
)

// overrides reports whether a header or field called name asks a server to use
// another method or address than the one that was reviewed.
func overrides(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return slices.Contains(overrideNames, name) || slices.Contains(overrideNames, strings.ReplaceAll(name, "_", "-"))
}

// words splits s after undoing percent-encoding, which may be doubled.
func words(s string) []string {
	for range 2 {
		if decoded, err := url.PathUnescape(s); err == nil {
			s = decoded
		}
	}
	return text.Words(s)
}

func hasReadingWord(s string) bool {
	return slices.ContainsFunc(words(s), func(word string) bool { return slices.Contains(readingWords, word) })
}

// A vocabulary finds change words, passing over those it holds.
type vocabulary []string

// within returns a change word that s holds, or "".
func (ignored vocabulary) within(s string) string {
	all := words(s)
	for _, word := range all {
		if slices.Contains(changeWords, word) && !slices.Contains(ignored, word) {
			return word
		}
	}
	joined := "-" + strings.Join(all, "-") + "-"
	for _, phrase := range changePhrases {
		if strings.Contains(joined, "-"+phrase+"-") {
			return phrase
		}
	}
	for _, stem := range changeStems {
		if strings.Contains(joined, stem) {
			return stem
		}
	}
	return ""
}

// whole returns the change word that s is, or "".
func (ignored vocabulary) whole(s string) string {
	word := strings.Join(words(s), "")
	isPhrase := slices.ContainsFunc(changePhrases, func(phrase string) bool { return strings.ReplaceAll(phrase, "-", "") == word })
	if isPhrase || slices.Contains(changeStems, word) || slices.Contains(changeWords, word) && !slices.Contains(ignored, word) {
		return word
	}
	return ""
}

// segment returns the change word that a whole segment of path is, less its
// extension, or "".
func (ignored vocabulary) segment(path string) string {
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
		if word := ignored.whole(stem(segment)); word != "" {
			return word
		}
	}
	return ""
}

// stem returns a path segment without its parameters and its extension.
func stem(segment string) string {
	segment, _, _ = strings.Cut(segment, ";")
	if dot := strings.LastIndexByte(segment, '.'); dot > 0 {
		return segment[:dot]
	}
	return segment
}
