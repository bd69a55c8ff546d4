package guide

import "deskbot/internal/vocab"

// What the words of a task suggest.
const (
	// joining begins a clause, and sequencing one that comes after those before it.
	joining    vocab.Set = sequencing + " but so without 但"
	sequencing vocab.Set = "and then also afterwards finally 然后 并且 并 接着 最后 之后"
	// remarking begins a clause that explains, and asks for nothing.
	remarking vocab.Set = "once because since so-that in-case thanks thank 因为 以便 以免 免得 省得 方便 用来 用于 谢谢 辛苦"
	negating  vocab.Set = "no not never without nothing none don-t doesn-t isn-t can-t cannot won-t empty blank unchanged alone as-is showing 不 勿 无需 留空 保持 用默认 按默认 默认的 默认就"
	// unsetting says that a box is to be cleared.
	unsetting vocab.Set = "no not never without don-t doesn-t isn-t off untick uncheck unselect deselect clear disable hide stop " +
		"inactive deactivate 不 勿 无需 取消 关闭 关掉 禁用 停用 隐藏 去掉"
	setting  vocab.Set = "select tick check choose enable 勾选 勾上 选中 选择 选"
	pressing vocab.Set = "click clicking press pressing hit tap 点击 单击 点 按下"
	opening  vocab.Set = "open show go-to switch expand select choose start launch 打开 显示 切换 展开 选中 选择 启动"
	// acting is what a task can ask for besides entering values, and what no run may leave out.
	acting vocab.Set = vocab.Removing + " " + vocab.Saving + " submit print export import 提交 打印 导出 导入"
	// reckoning needs counting or comparing, which a small model does not do reliably.
	reckoning vocab.Set = "cheapest dearest lowest highest largest smallest biggest oldest newest latest earliest most least " +
		"each every all if unless first second third last 最 每 所有 全部 如果 第"
	// referring says that a value is to be read from the screen.
	referring vocab.Set = "same value-of shown-in shown-on listed 相同 一样 的值"
	// altering is done to a record that exists.
	altering vocab.Set = vocab.Editing + " rename replace 重命名"
	// pointing says that the record is the one on the screen.
	pointing  vocab.Set = "this these that selected current 这 该 此 当前 选中 他 她 它 我 今天"
	surnames  vocab.Set = "王 李 张 刘 陈 杨 赵 吴 徐 孙 朱 胡 郭 何 林 罗 郑 梁 谢 宋 唐 韩 冯 邓 曹 彭 曾 肖 田 董 袁 潘 蒋 蔡 杜 叶 苏 魏 吕 丁 沈 姚 卢 姜 崔 谭"
	switching vocab.Set = "turn switch enable disable show hide 打开 开启 启用 关闭 关掉 禁用 显示 隐藏"
	// idle words ask for nothing by themselves.
	idle vocab.Set = vocab.Filler + " now too also today right away please me us him her his their them we you i he she they will should " +
		"would can there here up out into onto under same open just only other all any form record entry field fields box text " +
		"button list dialog window page file folder value below above then so but when done have has make set put give get use " +
		"一下 出来 就行 即可 好了 吧 啊 呢 把 给 将 是 为 在 到 里 中 上 下 个 条 这 那 他 她 它 我 们 帮 都 也 就 好 完 后 设 填 写 选 " +
		"记录 信息 资料 表单 文件 然后 并 再 元 块 秒 天 件"
	// particular words name a kind of value that belongs in a field of that name and no other.
	particular vocab.Set = "phone telephone mobile email e-mail postcode zip password city country fax vat-number tax-number iban 传真 税号 身份证号 电话 手机 邮箱 邮编 密码 城市 国家"
	enquiring  vocab.Set = "what which who when where how 多少 什么 哪 谁 几"
	writing    vocab.Set = "write type enter append line 写 输入 追加 一行"
	appending  vocab.Set = "append add end 追加 末尾 最后 加一行"
	spending   vocab.Set = "expense spent paid 支出 付了 花了"
	// telling begins English words that only tell something, unless they hold a word that is wishing.
	telling vocab.Set = "the my our i we he she they it that this these there nobody everyone everybody people someone when while " +
		"until till before after otherwise for to is are was were has have will can does hi hello cheers"
	// chatting marks a Chinese sentence, where a bare label and its value have no such word.
	chatting vocab.Set = "了 的 要 会 很 太 都 就 已 吧 呢 啊 我 你 他 她 大家 们 这 那 尽快 一下 一次 即可"
	wishing  vocab.Set = "should must want wants like prefer be 应该 必须 希望 想"
	// ordering asks for a change, in Chinese wherever it stands.
	ordering vocab.Set = toggling + " " + setting + " make mark keep have use set put let allow give move assign stop " +
		"把 将 设 改 填 让 加 删 换 放 写 标 允许 打开 显示 隐藏 取消 去掉"
	toggling    vocab.Set = "turn enable disable tick untick 启用 禁用 开启 关掉 关闭 勾"
	multiplying vocab.Set = "hundred thousand million dozen 百 千 万 亿"
	periods     vocab.Set = "time minute hour day morning week month year page 次 分 小时 天 周 月 年 页 秒"
	days        vocab.Set = "monday tuesday wednesday thursday friday saturday sunday january february march april may june july " +
		"august september october november december"
	// generic options mean nothing without their field's name.
	generic     vocab.Set = "on off yes no none default auto 是 否 无 开 关 默认 自动"
	configuring vocab.Set = "preferences settings 首选项 设置"
	// coded fields hold a code or a number.
	coded vocab.Set = "code no number id sku 编号 编码 代码 号码"
	// becoming stands before a new value.
	becoming vocab.Set = "to as 成 为 到"
)

// What the name of a control suggests.
const (
	advancing  vocab.Set = "next continue 下一步 下一页 继续"
	closing    vocab.Set = "close done 关闭 關閉"
	leading    vocab.Set = "settings preferences options properties manage edit new add 设置 选项 首选项 属性 管理 编辑 新建 新增 添加"
	confirming vocab.Set = "ok 确定 確定"
	agreeing   vocab.Set = "ok yes confirm continue 确定 確定 是 确认 好"
	// risky controls are pressed only if the task names them.
	risky vocab.Set = vocab.Removing + " " + vocab.Dismissing + " " + vocab.Submitting + " ok apply reset clear restore revert " +
		"undo cut paste lock log-out logout sign-out donate search find replace print export import connect 确定 应用 重置 清除 清空 恢复 撤销 剪切 粘贴 锁定 注销 捐赠 搜索 查找 替换 打印 导出 导入 连接"
	// aside controls lead away from any task.
	aside vocab.Set = "help docs documentation about 帮助 关于"
	// browsers are the programs in which only the page counts.
	browsers vocab.Set = "chromium chrome msedge edge firefox iexplore brave opera 360se 360chrome qqbrowser"
)
