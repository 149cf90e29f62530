package form

// What buttons say.
var (
	deleteWords = terms(`delete* del remove* destroy erase trash purge löschen entfernen supprimer effacer eliminar borrar
		excluir apagar remover elimina rimuovi verwijder* usuń smazat odstranit radera ta_bort slet slett poista sil törlés
		удал* видал* διαγραφή hapus xóa xoá حذف מחק מחיקה 삭제 削除 删除 刪除 ลบ`)
	saveWords = terms(`save publish speichern enregistrer sauvegarder guardar salvar salva opslaan zapisz uložit spara gem lagre
		tallenna kaydet mentés сохранить зберегти αποθήκευση simpan lưu حفظ ذخیره שמור 저장 保存 儲存 บันทึก`)
	previewWords = terms(`*preview* show_changes diff vorschau aperçu prévisualiser vista_previa previsualizar pré_visualizar
		anteprima voorbeeld podgląd náhled förhandsgranska esikatsel* önizle* előnézet предпросмотр предварительный_просмотр
		pratinjau xem_trước معاينة 미리보기 미리_보기 プレビュー 预览 預覽`)
	cancelWords = terms(`cancel back go_back no no_thanks dismiss discard discard_changes reset abbrechen zurück nein annuler retour
		non cancelar volver voltar annulla indietro annuleren terug anuluj zrušit avbryt annuller peruuta iptal mégse
		отмена отменить назад скасувати batal hủy إلغاء ביטול 취소 닫기 뒤로 キャンセル 戻る 取消 返回`)
	searchWords = terms(`*search* find filter* such* recherch* busca* pesquis* cerca zoek* поиск найти 검색 検索 搜索`)
	signInWords = terms(`log_in login log_on logon sign_in signin 로그인`)
	signUpWords = terms(`sign_up signup register create_account join 가입`)
)

// What fields are called.
var (
	tokenWords  = terms(`*token *nonce *csrf* *xsrf* viewstate eventvalidation sesskey formkey form_key lock_version`)
	intentNames = terms(`act action cmd command do operation mode op method task`)
	userWords   = terms(`user username userid login log id email mail account member name 아이디`)
	tenantWords = terms(`company tenant domain captcha`)
)
