package policy

import (
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/text"
)

// The change words, in three grades. They only ever add caution: a request
// without any is not thereby safe.
var (
	// These are hardly ever anything but a command.
	isFirmVerb = text.Set(`deactivate delete destroy erase logoff logout purge reboot remove restart revoke
		shutdown signout terminate truncate uninstall unpublish unsubscribe wipe
		abmelden ausloggen entfernen loeschen loschen löschen deconnexion déconnexion effacer supprimer
		apagar borrar cancella elimina eliminar excluir uitloggen verwijder verwijderen usun usuń wyloguj
		deconnecter déconnecter desconectar esci sair salir smazat radera slett poista hapus xoa xóa удалить удаление выйти выход видалити`)

	// These are commands in a route, but may as well be in a record's name.
	isVerb = text.Set(`accept activate add approve authorize cancel change checkout clear commit confirm create del
		disable discard dismiss drop duplicate edit empty enable execute flush follow increment insert invite like login
		markread markseen patch pay publish purchase redeem reject rename reopen replace resend reset restore save
		rm send set signin stop submit subscribe toggle transfer trigger unarchive unassign unblock unfollow unlike unlock
		unpin unstar unwatch update upload upsert upvote downvote vote
		archivieren erledigen schliessen schließen speichern annuler archiver enregistrer fermer valider
		archivar cancelar cerrar guardar salvar chiudi salva opslaan sluiten закрыть отменить сохранить`)

	// These are commands only when they stand beside a record's id: /archive
	// is a list, and /tasks/7/archive a change.
	isVerbOrNoun = text.Set(`archive assign ban block claim clone close complete copy done finish flag hide join
		kill leave lock mark merge move mute pause pin promote refund resolve resume retry revert rollback run
		spam star start suspend sync trash undo watch`)

	changePhrases = []string{"log-out", "log-off", "sign-out", "sign-off", "mark-as", "mark-all"}

	// changeStems are of languages that put no space after a verb.
	changeStems = []string{
		"삭제", "수정", "등록", "저장", "로그아웃", "전송", "결제", "승인", "취소",
		"削除", "ログアウト", "保存", "删除", "刪除", "注销", "登出", "退出", "取消",
	}
)

// Some change words, by what else they can be.
var (
	isSignOut = text.Set(`logoff logout signout log-out log-off sign-out sign-off abmelden ausloggen
		deconnecter déconnecter desconectar esci sair salir
		deconnexion déconnexion uitloggen wyloguj выйти выход 로그아웃 ログアウト 注销 登出 退出`)
	isSignIn = text.Set(`authorize login signin`)
	// A GET named get-commit or list-transfers is about these, and does not do them.
	isNounOfRead = text.Set(`block commit merge patch run set transfer trigger upload`)
	// These end many a slug, as in equal-pay and climate-change.
	isEverydayNoun = text.Set(`change checkout drop like pay purchase set stop transfer`)
	// These do nothing without being told what and how much.
	isVerbOfMoney = text.Set(`checkout pay purchase transfer`)
	// What stands below one of these in a path is a title.
	isWritings = text.Set(`article articles blog doc docs faq guide guides help kb news stories story wiki`)
)

// The words that say a request only shows something.
var (
	isReadingWord = text.Set(`browse check count detail details diff display download export fetch filter find get
		history index info inspect list lookup opensearch overview parse preview query raw rc read recent resolve
		revisions rss search show statistics summary view zoom
		ansehen anzeigen suchen afficher consulter rechercher voir buscar consultar listar mostrar ver visualizza`)
	// These say so only by themselves: vider_liste empties one.
	isReadingNoun = text.Set(`detalle dettaglio elenco fiche lista liste`)
	turnsPage     = text.Set(`paginate pagination paging`)
	isFormWord    = text.Set(`add change create edit insert new`)
	isContentType = text.Set(`article blog event news page post story`)
	// These say which New form is meant.
	isTypeKey = text.Set(`backend class kind model type`)
	// These are what some sites call an Edit form's address, and others the saving of it.
	mayNameEditForm = text.Set(`modify update aendern bearbeiten editar modif modifica modificar modifier 수정`)
	// These are the same for a New form.
	mayNameNewForm = text.Set(`invite submit subscribe`)
	isEditIcon     = text.Set(`edit pen pencil`)
	// These are what a link that shows a form or a record says.
	isFormLabel = text.Set(`add change create edit insert new bearbeiten neu neue neuer neues ajouter modifier nouveau nouvelle
		ändern editar modificar nueva nuevo nova novo nuova nuovo modifica 수정 bewerken edytuj редактировать 編集 新規 编辑 新建 편집 글쓰기`)
	isViewLabel = text.Set(`browse detail details history info list listing more overview preview show view
		anzeigen ansehen afficher détails voir
		detalles detalhes ver dettagli bekijken подробнее просмотр 詳細 表示 查看 详情 보기 상세`)
)

// These name the pages that show or take a credential.
var isSecretWord = text.Set(`apikey apikeys credential credentials keys mfa otp passkey passkeys passwd password
	passwords secret secrets token tokens totp twofa passwort contraseña senha пароль`)

// The keys of fields, by what their values say.
var (
	isVerbKey  = text.Set(`act action cmd command do operation subaction`)
	isModeKey  = text.Set(`method mode op fuseaction runmode acao accion aktion azione`)
	isRouteKey = text.Set(`a controller modul module option p page pagina r route seite task view`)
	isIDKey    = text.Set(`ids no nr num number pk uuid`)
	// These are in the keys of fields that neither pick a record nor give it a value.
	isContextWord = text.Set(`back continue destination filter filters format formatversion from lang language limit
		locale month next offset order page popup redirect referer return returnto section size sort tab v version year`)
	// These say where a record is kept, and so neither pick one nor give it a value.
	isPlaceKey  = text.Set(`database db schema server table taxonomy username`)
	isSearchKey = text.Set(`col column field keyword keywords q query s search searchtags tag tags term val value`)

	isOverride = text.Set(`_method x-http-method-override x-method-override x-http-method
		x-original-url x-rewrite-url x-original-method x-forwarded-host`)
)

// overrides reports whether a header or field called name asks a server to use
// another method or address than the one that was reviewed.
func overrides(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return isOverride(name) || isOverride(strings.ReplaceAll(name, "_", "-"))
}

// unescape undoes percent-encoding, which may be doubled.
func unescape(s string) string {
	for range 2 {
		if decoded, err := url.PathUnescape(s); err == nil {
			s = decoded
		}
	}
	return s
}

func words(s string) []string { return text.Words(unescape(s)) }

func hasReadingWord(s string) bool { return isReadingWord(words(s)...) }

// hasReadingLead reports whether an action's name starts as get-… or list-… does.
func hasReadingLead(name string) bool {
	lead, _, _ := strings.Cut(name, "-")
	return slices.Contains([]string{"get", "list", "read", "search", "show", "view"}, lead)
}

// A grade says how surely a word is a command.
type grade int

const (
	noChange grade = iota
	verbOrNoun
	verb
	firmVerb
)

// A changeWord is one that was found among others.
type changeWord struct {
	text     string
	grade    grade
	at       int  // its place among the words
	isJoined bool // it is run together with another word, as in deletetask
}

// changeWordsIn returns the change words among all.
func changeWordsIn(all []string) []changeWord {
	var found []changeWord
	for i, word := range all {
		w := changeWord{text: word, at: i}
		if i+1 < len(all) && slices.Contains(changePhrases, word+"-"+all[i+1]) {
			w.text += "-" + all[i+1]
		}
		w.grade = gradeOf(w.text)
		if i == 0 && w.grade == noChange {
			if foreign := leadingForeignVerb(all); foreign != "" {
				w.text, w.grade = foreign, firmVerb
			}
		}
		if w.grade == noChange {
			w.text = verbWithin(word)
			w.grade, w.isJoined = gradeOf(w.text), true
		}
		if w.grade != noChange {
			found = append(found, w)
		}
	}
	return found
}

func gradeOf(word string) grade {
	switch {
	case isFirmVerb(word), slices.Contains(changePhrases, word), slices.Contains(changeStems, word):
		return firmVerb
	case isVerb(word):
		return verb
	case isVerbOrNoun(word):
		return verbOrNoun
	}
	return noChange
}

// verbWithin returns the verb that word starts or ends with, as deletetask and
// dologout do, or "". A form of the verb, such as deleted, is not one.
func verbWithin(word string) string {
	for _, stem := range changeStems {
		if strings.Contains(word, stem) {
			return stem
		}
	}
	const minVerb, minRest, maxVerb = 3, 2, 12
	for size := min(len(word)-minRest, maxVerb); size >= minVerb; size-- {
		head, tail := word[:size], word[len(word)-size:]
		headGrade, tailGrade := gradeOf(head), gradeOf(tail)
		switch {
		case headGrade >= verb && isSecondWord(head, word[size:]):
			return head
		case headGrade == verbOrNoun && isCommonObject(word[size:]):
			return head
		case tailGrade == firmVerb:
			return tail
		case tailGrade == verb && size >= minDistinctVerb && len(word)-size >= minDistinctVerb-1:
			return tail
		}
	}
	return ""
}

// minDistinctVerb is the length from which a verb is unlikely to be part of
// another word by chance, as "edit" is of "credit".
const minDistinctVerb = 5

var (
	isEnding = text.Set(`able al als ance ances ation ations datat dat dby ed edat er ers es ible ing ings ion ions
		lation lations led log logs ly ment ments or ors red rs ted ter ters`)
	// These start other words too often: address, editor, payload, dropdown.
	isShortVerb = text.Set(`add del drop edit like pay set`)
	// commonObjects follow a short verb in the names of old scripts.
	isCommonObject = text.Set(`all comment entry file item msg note page post rec record row task ticket topic user`)
)

// isSecondWord reports whether rest, after verb, is a word and not an ending.
func isSecondWord(verb, rest string) bool {
	if isShortVerb(verb) {
		return isCommonObject(rest)
	}
	return !isEnding(rest)
}

// ChangeWord returns the verb with which the label of a button or a link asks for
// a change, such as "delete" or "löschen", or "".
func ChangeWord(label string) string {
	for _, w := range changeWordsIn(words(label)) {
		if w.grade >= verb && !w.isJoined || w.grade == firmVerb {
			return w.text
		}
	}
	return ""
}

// changeWordInName returns the change word in an action's name, or "". In a name
// such as get-price-update, only a firm verb or a second verb counts.
func changeWordInName(name string, namedAsRead bool) string {
	all := words(name)
	for _, w := range changeWordsIn(all) {
		isSecondVerb := w.at > 0 && (all[w.at-1] == "and" || all[w.at-1] == "or")
		isCommand := w.grade == verb && !w.isJoined && (!namedAsRead || isSecondVerb)
		if isCommand || w.grade == firmVerb {
			return w.text
		}
	}
	return ""
}

// namesThings reports whether w, the first of all, only says what kind of things
// a list has, as in "Purchase orders" and "Pay slips".
func (w changeWord) namesThings(all []string) bool {
	last := all[len(all)-1]
	return w.at == 0 && len(all) == 2 && isVerbOfMoney(w.text) && text.Singular(last) != last
}

// isAskedAbout reports whether w is part of a question, as in is-empty and canEdit.
func (w changeWord) isAskedAbout(all []string) bool {
	if all[0] == "is" { // is_active_toggle is a command
		return w.text == "empty"
	}
	return all[0] == "can" && len(all) == 2 && w.grade < firmVerb
}

// isPreposition reports whether w is the Spanish and Italian "del", between two words.
func (w changeWord) isPreposition(all []string) bool {
	return w.text == "del" && w.at > 0 && w.at < len(all)-1
}

// leadsCompound reports whether w is a verb with its object run on, as in
// emptytrash, and not a form of it or a noun, as in savedsearches and uploadlimits.
func (w changeWord) leadsCompound(all []string) bool {
	rest, leads := strings.CutPrefix(all[w.at], w.text)
	isParticiple := strings.HasPrefix(rest, "ed") || strings.HasPrefix(rest, "ing") ||
		strings.HasPrefix(rest, "d") && strings.HasSuffix(w.text, "e")
	mayBeNoun := isEverydayNoun(w.text) || isNounOfRead(w.text) || isReadingWord(rest)
	const minObject = 3
	return leads && len(rest) >= minObject && !isParticiple && !mayBeNoun
}
