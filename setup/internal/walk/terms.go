package walk

import (
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/words"
)

var (
	namesTerms = words.NewList(`terms_of_use terms_of_service terms_and_conditions terms_conditions conditions_of_use
		user_agreement nutzungsbedingungen conditions_d_utilisation conditions_générales términos termos_de_uso
		이용약관 利用規約 服务条款 使用条款`)
	isOnlyTerms = words.NewList(`terms tos agb cgu`)
)

// TermsOf returns the address of the terms of use that a site's first pages link to, or "".
func TermsOf(site *webpage.Site) string {
	for _, p := range site.Given {
		for _, link := range p.Links() {
			label := words.Of(link.Label)
			saysTerms := label.Has(namesTerms) || label.Is(isOnlyTerms)
			isDeclared := hint.HasWord(page.Attr(link.Node, "rel"), "terms-of-service")
			if isDeclared || saysTerms && !p.InList(link) {
				return address.Bare(link.URL)
			}
		}
	}
	return ""
}
