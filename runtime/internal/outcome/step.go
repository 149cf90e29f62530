package outcome

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

var (
	previewWords = words.NewList(`preview* not_yet_been_saved not_been_saved_yet not_yet_saved not_saved_yet
		vorschau aperçu prévisualisation vista_previa previsualización anteprima pré_visualização voorbeeld podgląd
		предпросмотр предварительный_просмотр 미리보기 미리_보기 プレビュー 预览 預覽`)
	questions = words.NewList(`are_you_sure do_you_really really_delete confirm_delet* confirm_remov*
		sind_sie_sicher wirklich êtes_vous_sûr voulez_vous_vraiment está_seguro estás_seguro tem_certeza sei_sicuro
		weet_u_zeker вы_уверены 하시겠습니까 よろしいですか 确定要 確定要`)
	// These ask only above a form that holds what was sent. "Confirm your email" comes after a success.
	reviewWords = words.NewList(`confirm review check_your bestätigen confirmer confirmar conferma 確認`, questions)
	yesWords    = words.NewList(`yes confirm* sure proceed continue ja oui sí sim да 예 확인 はい 确定`, words.Delete)
)

// furtherStep recognises a preview, or a question, with the form that would finish the change.
func (a *answerPage) furtherStep(kept *form.Form) (Verdict, bool) {
	for _, m := range a.messages {
		own := a.ownWords(m.Text)
		step := Verdict{Kind: Refused, Reason: ReasonConfirmation, Why: "the site asks for a confirmation first"}
		next := kept
		switch {
		case kept != nil && own.Has(previewWords) && !isHint(m, kept):
			step.Reason, step.Why = ReasonPreview, "the site only showed a preview"
		case kept != nil && own.Has(reviewWords) && page.IsHeading(m.Node) && isOnlyButtons(kept):
		case own.Has(questions):
			next = a.answeringForm(kept)
		default:
			continue
		}
		if next != nil {
			step.Said = m.Text + buttonsOf(next)
			return step, true
		}
	}
	return Verdict{}, false
}

// isHint reports whether m is a word within the form, such as an editor's Preview tab.
func isHint(m notice.Message, f *form.Form) bool {
	for above := range m.Node.Ancestors() {
		if above == f.Node {
			return !page.IsHeading(m.Node) && len(text.Words(m.Text)) <= 2
		}
	}
	return false
}

func isOnlyButtons(f *form.Form) bool {
	return !slices.ContainsFunc(f.Fields, func(field *form.Field) bool { return !field.Hidden && !field.HasChoices() })
}

// answeringForm returns the form that says yes to a question, or nil.
func (a *answerPage) answeringForm(kept *form.Form) *form.Form {
	if kept != nil {
		return kept
	}
	for _, f := range a.forms {
		button := f.MainButton()
		target := f.Target(button).URL
		if button == nil || target == nil {
			continue
		}
		isOnlyChoice := len(a.text) <= shortAnswer && words.Of(button.Label).Has(yesWords)
		if target.Path == a.url.Path || isOnlyChoice {
			return f
		}
	}
	return nil
}

// buttonsOf tells what a person would press next.
func buttonsOf(f *form.Form) string {
	button := f.MainButton()
	if button == nil || button.Kind == form.Preview {
		return ""
	}
	var sends []string
	for _, field := range f.Fields {
		if field.Hidden && !field.IsToken() && len(field.Text()) <= maxFlag {
			sends = append(sends, field.Name+"="+field.Text())
		}
	}
	if button.Name != "" {
		sends = append(sends, button.Name+"="+button.Value)
	}
	if sends == nil {
		return " [Next: " + button.Label + "]"
	}
	return " [Next: " + button.Label + ", which sends " + strings.Join(sends, ", ") + "]"
}
