package form

import "github.com/itda-go/itda/types/words"

// What buttons say.
var (
	previewWords = words.NewList(`*preview* show_changes diff vorschau aperçu prévisualiser vista_previa previsualizar
		pré_visualizar anteprima voorbeeld podgląd náhled förhandsgranska esikatsel* önizle* előnézet
		предпросмотр предварительный_просмотр pratinjau xem_trước معاينة 미리보기 미리_보기 プレビュー 预览 預覽`)
	cancelWords = words.NewList(`cancel back go_back no no_thanks dismiss
		abbrechen zurück nein annuler retour non cancelar volver voltar annulla indietro annuleren terug anuluj zrušit
		avbryt annuller peruuta iptal mégse отмена отменить назад скасувати batal hủy إلغاء ביטול
		취소 닫기 뒤로 キャンセル 戻る 取消 返回`)
	// These finish a form, where its other buttons add a row or look something up.
	finishWords = words.NewList(`update modify store apply ok finish done`, sendWords, words.Save)
	sendWords   = words.NewList(`submit create send post save`)
	detourWords = words.NewList(`another draft entwurf brouillon borrador черновик 임시 下書き 草稿`)
	// These say only "go on", and leave it to the form to say where.
	neutralWords = words.NewList(`go ok okay submit submit_query send apply enter continue next
		los senden absenden anwenden weiter valider envoyer appliquer aller ir enviar aplicar
		vai invia applica ga verzenden idź wyślij odeslat gå git gönder mehet
		ок вперед отправить применить перейти 확인 이동 적용 送信 适用 确定 提交`)
	showWords = words.NewList(`select show view display browse results anzeigen zeige* afficher voir mostrar ver mostra toon
		pokaż zobrazit visa vis näytä göster показать 보기 表示 显示`)
	filterWords = words.NewList(`*filter* filtr* refine sort* order_by orderby trier ordenar ordina szűr* rendez* suodata
		фильтр* подобрать сортир* 필터 정렬 絞り込 並び替 筛选 篩選 排序`)
)

// What fields and choices are called.
var (
	queryNames = words.NewList(`q s k w kw qs qt qry query keys term terms keyword keywords key_words words phrase wd stx`)
	queryWords = words.NewList(`query *keyword* stichwort suchbegriff mots_clés mot_clé palabra_clave palavra_chave
		trefwoord ключев* запрос 키워드 キーワード 关键词 关键字 關鍵字`)
	emailWords = words.NewList(`*email* e_mail mail mailid courriel correo почта 이메일 メール 邮箱`)
	// A site remembers these for the next visit.
	settingWords = words.NewList(`per_page perpage page_size pagesize limit rows rpp display_count list_size
		lang language locale currency theme style styleid skin timezone`)
	anyChoiceWords = words.NewList(`all any alle tous toutes todos todas tutti tutte wszystkie vše alla kaikki tümü összes
		все любой всі 전체 すべて 全て 全部 所有`)
	jumpWords = words.NewList(`jump go_to page paged cat brand* manufacturer* *categor* kategor*
		рубрик* категори* seite página 카테고리 カテゴリ 分类`)
	rangeStarts = words.NewList(`from min start since after von desde`)
	rangeEnds   = words.NewList(`to max end until before bis hasta`)

	passwordWords = words.NewList(`*password* *passwort* passwd mot_de_passe contraseña senha wachtwoord
		hasło пароль 비밀번호 パスワード 密码`)
	newPasswordWords = words.NewList(`new* confirm* repeat retype again old neu* nouveau nueva nova nuova новый 새 新`)
	userWords        = words.NewList(`user username userid login log id email mail account member name 아이디`)
	tenantWords      = words.NewList(`company tenant domain *captcha* otp totp code`)

	ownPasswordWords = words.NewList(`current old your`)
	serverWords      = words.NewList(`host hostname server port endpoint dsn`)
	addressWords     = words.NewList(`url uri`)
	captchaWords     = words.NewList(`*captcha*`)
	trapWords        = words.NewList(`*spam* *honeypot*`)
	stateWords       = words.NewList(`token viewstate eventvalidation lock_version`)
	intentNames      = words.NewList(`act action cmd command do operation mode op method task`)
)

// storingWords mark a form that stores what is typed, however much it looks like a search.
var storingWords = words.NewList(`saved savedsearch* savesearch* save alert alerts rule rules
	*newsletter* *subscri* feedback survey poll`)

// changeTopics mark a form that changes something. Most verbs would not do for
// markup, where "block", "drop" and "clear" are about looks.
var changeTopics = words.NewList(`add create update edit vote *cart *basket* contact* forgot* recover* remind* lost_password
	preferences prefs settings`, storingWords, words.SignUp, words.Delete, words.Save)

// signUpOrEdit mark the forms beside a sign-in form that share its address or its styles.
var signUpOrEdit = words.NewList(`change reset update edit delete`, words.SignUp)
