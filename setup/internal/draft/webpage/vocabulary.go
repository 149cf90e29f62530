package webpage

import (
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/text"
)

var (
	datePattern = text.Pattern(`(?i)\b\d{4} ?[-./年년] ?\d\d? ?[-./月월] ?\d` +
		`|\b\d\d?[-./]\d\d?[-./](?:19|20)?\d\d\b|\d\d?\.? \pL{3,10}\.?,? (?:19|20)\d\d` +
		`|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d\d?(?:st|nd|rd|th)?\b` +
		`|\d \pL+ ago\b|\d ?(?:분|시간|일|개월) 전`)
	pricePattern = text.Pattern(`^(?:[$€£¥₩] ?\d[\d.,]*|\d[\d., ]*(?:[$€£원円]|USD|EUR))$`)
)

func mentionsDate(s string) bool {
	return hasDigit(s) && datePattern().MatchString(dottedQuad().ReplaceAllString(s, ""))
}

// dottedQuad matches a computer's address or a version, whose end looks like a date.
var dottedQuad = text.Pattern(`\d+\.\d+\.\d+\.\d+`)

// roles are the usual fields of a record, and the words that sites use for them.
var roles = []struct {
	name   string
	saysIt func(...string) bool
}{
	{"title", text.Set(`title subject headline heading tit subj threadtitle 제목 タイトル 件名 标题 標題`)},
	{"author", text.Set(`author writer byline username poster creator nickname 작성자 글쓴이 등록자 投稿者 作者`)},
	{"published_at", text.Set(`date time datetime published pubdate posted timestamp created age regdate
		작성일 작성일자 등록일 등록일자 게시일 날짜 日付 投稿日 日期 发布时间`)},
	{"summary", text.Set(`summary excerpt description desc teaser snippet abstract intro lead 요약`)},
	{"price", text.Set(`price 가격 価格 价格`)},
	{"views", text.Set(`views hit hits 조회 조회수`)},
	{"category", text.Set(`category cate cat 분류 구분 카테고리`)},
	{"number", text.Set(`no num 번호 순번 番号 序号`)},
	{"status", text.Set(`상태`)},
	{"department", text.Set(`부서 담당부서`)},
	{"attachment", text.Set(`첨부 첨부파일 파일`)},
	{"body", text.Set(`내용 본문`)},
}

// roleOf returns the usual field that the last of a name's words stands for, or "".
func roleOf(name []string) string {
	name = slices.DeleteFunc(slices.Clone(name), func(word string) bool { return isFiller(word) })
	for _, role := range roles {
		if len(name) > 0 && role.saysIt(name[len(name)-1]) {
			return role.name
		}
	}
	return ""
}

// isFiller knows the words of a class name that say nothing of what is in it.
var isFiller = text.Set(`item items entry post card list row cell col td field fields ellipsis block wp box wrap
	wrapper container inner outer content contents text txt link info meta metadata data detail details body main
	top bottom left right head header footer area section value label icon img image thumb thumbnail small big
	large bold btn button more flex grid element component module style styles at on by the`)

// fieldName makes a field's name of a column's header or a label. Words of
// other scripts are translated if they are usual ones, and kept if not.
func fieldName(label string) string {
	const maxWords, maxName = 4, 48
	if strings.TrimSpace(label) == "#" {
		return "id"
	}
	words := text.Words(label)
	joined := strings.Join(words, "")
	isLatin := !strings.ContainsFunc(joined, func(r rune) bool { return r > unicode.MaxASCII })
	if role := roleOf([]string{joined}); role != "" && !isLatin {
		return role
	}
	if name := strings.Join(words[:min(len(words), maxWords)], "_"); len(name) <= maxName {
		return name
	}
	return ""
}

// className makes a field's name of the words of a class, less those that the
// record's own classes have: in .product, .product-price is price.
func className(class, record []string) string {
	if len(class) > 1 && slices.Contains(record, class[0]) {
		class = class[1:]
	}
	if role := roleOf(class); role != "" && !isQualifier(class...) {
		return role
	}
	class = slices.DeleteFunc(slices.Clone(class), func(word string) bool {
		isAbbreviation := len(word) < 3 && word != "id"
		return isAbbreviation || isFiller(word) || slices.Contains(record, word) || unicode.IsDigit(rune(word[0]))
	})
	return strings.Join(class[max(len(class)-2, 0):], "_")
}

// isQualifier knows the words that make a usual field another one: last-author.
var isQualifier = text.Set(`last updated modified due start end old original regular sale sub company reading`)
