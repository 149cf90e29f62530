package outcome

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

const (
	maxCaption = 4  // words
	maxFlag    = 12 // bytes of a hidden value such as "yes" or "confirmed"
)

var (
	unsavedWords = words.NewList(`not_yet_been_saved not_been_saved_yet not_yet_saved not_saved_yet only_a_preview`)
	previewWords = words.NewList(`preview* vorschau aperçu prévisualisation vista_previa previsualización anteprima
		pré_visualização voorbeeld podgląd предпросмотр предварительный_просмотр
		미리보기 미리_보기 プレビュー 预览 預覽`)
	questions = words.NewList(`are_you_sure do_you_really really_delete confirm_delet* confirm_remov*
		sind_sie_sicher wirklich êtes_vous_sûr voulez_vous_vraiment está_seguro estás_seguro tem_certeza sei_sicuro
		weet_u_zeker вы_уверены 하시겠습니까 よろしいですか 确定要 確定要`)
	// These ask only above a form that holds what was sent. "Confirm your email" comes after a success.
	reviewWords = words.NewList(`confirm review check_your bestätigen confirmer confirmar conferma 確認`, questions)
	yesWords    = words.NewList(`yes confirm* sure proceed continue ja oui sí sim да 예 확인 はい 确定`,
		words.Delete)
	noWords = words.NewList(`no not back nein non nee нет 아니오 いいえ 戻る 否`)
)

// furtherStep recognises a preview or a question. With the form that would finish
// the change it is a refusal, and otherwise a doubt. kept is the form that holds
// what was sent, or nil.
func (a *answerPage) furtherStep(kept *form.Form) Verdict {
	var verdict Verdict
	for _, m := range a.messages {
		own, isHeading := a.ownWords(m.Text), page.IsHeading(m.Node)
		isProminent := isHeading || len(a.text) <= shortAnswer
		isCaption := isHeading || len(text.Words(m.Text)) <= maxCaption && !isHint(m, kept)
		step := Verdict{Reason: ReasonConfirmation, Why: "the site asks for a confirmation first", Said: m.Text}
		next := kept
		switch {
		case own.Has(unsavedWords), own.Has(previewWords) && isCaption && (kept != nil || !a.isLanding):
			step.Reason, step.Why = ReasonPreview, "the site only showed a preview"
		case kept != nil && isHeading && own.Has(reviewWords) && isOnlyButtons(kept):
		case own.Has(questions):
			next = a.answeringForm(kept, isProminent)
		default:
			continue
		}
		if next != nil {
			step.Kind, step.Said = Refused, m.Text+buttonsOf(next)
			if step.Reason == ReasonConfirmation {
				step.Question, step.Yes = m.Text, a.yesTo(m.Text)
			}
			return step
		}
		if isProminent {
			step.Kind = Doubtful
			verdict = step
		}
	}
	return verdict
}

// isHint reports whether m is a word within the form, such as an editor's Preview tab.
func isHint(m notice.Message, f *form.Form) bool {
	for above := range m.Node.Ancestors() {
		if f != nil && above == f.Node {
			return len(text.Words(m.Text)) <= 2
		}
	}
	return false
}

func isOnlyButtons(f *form.Form) bool {
	return !slices.ContainsFunc(f.Fields, func(field *form.Field) bool { return !field.Hidden && !field.HasChoices() })
}

// answeringForm returns the form that says yes to a question, or nil.
func (a *answerPage) answeringForm(kept *form.Form, isProminent bool) *form.Form {
	if kept != nil {
		return kept
	}
	for _, f := range a.forms {
		button := f.MainButton()
		target := f.Target(button).URL
		// A form for the next record answers nothing, whatever some comment on the page asks.
		isForNext := slices.ContainsFunc(f.Fields, func(field *form.Field) bool {
			return !field.Hidden && a.wasSent(field.Name)
		})
		if button == nil || target == nil || isForNext || !isProminent && !isOnlyButtons(f) {
			continue
		}
		isOnlyChoice := len(a.text) <= shortAnswer && words.Of(button.Label).Has(yesWords)
		if target.Path == a.url.Path || isOnlyChoice {
			return f
		}
	}
	return nil
}

// yesTo returns what agrees to question. It is nil unless the page has just one button
// that says so, in a form that goes where the change went, keeps its values and asks for no more.
func (a *answerPage) yesTo(question string) *form.Submission {
	asksMore := func(field *form.Field) bool {
		given, isSet := a.values.Get(field.Name)
		isAltered := isSet && !field.HasChoices() && !isSameText(field.Text(), jsontree.Text(given))
		return isAltered || !field.Hidden && (field.Required && field.IsEmpty() || field.Type == "password")
	}
	var yeses []*form.Submission
	for _, f := range a.forms {
		for _, b := range f.Buttons {
			label := words.Of(b.Label)
			agrees := label.Has(yesWords) && !label.Has(noWords) && (!label.Has(words.Delete) || words.Of(question).Has(words.Delete))
			if !agrees {
				continue
			}
			submission, err := f.Submit(b)
			if err != nil || address.Bare(submission.URL) != address.Bare(a.url) {
				continue
			}
			if slices.ContainsFunc(f.Fields, asksMore) {
				return nil
			}
			yeses = append(yeses, submission)
		}
	}
	if len(yeses) != 1 {
		return nil
	}
	return yeses[0]
}

// nextMark parts a question from what [buttonsOf] says.
const nextMark = " [Next: "

// QuestionIn returns the site's own words in what a [Verdict] has it say.
func QuestionIn(said string) string {
	question, _, _ := strings.Cut(said, nextMark)
	return question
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
		return nextMark + button.Label + "]"
	}
	return nextMark + button.Label + ", which sends " + strings.Join(sends, ", ") + "]"
}
