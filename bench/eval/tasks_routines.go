package main

func routineJobs() []job {
	return jobsOf(
		task{
			name: "routine-django-redirect", program: djangoAdmin(""), routines: "django",
			words:    "People who open /jobs/ on shop.example.com should end up at /careers/.",
			want:     []string{"add redirect: new_path=/careers/; old_path=/jobs/; site=shop.example.com"},
			solution: []string{"add-redirect", "--set", "site=shop.example.com", "--set", "old_path=/jobs/", "--set", "new_path=/careers/"},
		},
		task{
			name: "routine-django-email-zh", program: djangoAdmin(""), chinese: true, routines: "django-zh",
			words:    "liuyang 换邮箱了，新的是 yang.liu@example.org，帮他改一下。",
			want:     []string{"set user liuyang: email=yang.liu@example.org"},
			solution: []string{"change-email", "--set", "用户名=liuyang", "--set", "邮箱=yang.liu@example.org"},
		},
		task{
			name: "routine-osmo-contact", program: osmo, routines: "osmo",
			words:    "Put Ingrid Larsen, who lives at 14 Harbour Road, in my contacts.",
			want:     []string{"add contact: first_name=Ingrid; group=None; home_address=14 Harbour Road; last_name=Larsen"},
			solution: []string{"add-contact", "--set", "first_name=Ingrid", "--set", "last_name=Larsen", "--set", "address=14 Harbour Road"},
		},
		task{
			name: "routine-osmo-task-zh", program: osmo, chinese: true, routines: "osmo-zh",
			words:    "记一条待办：核对十二月发票，优先级高。",
			want:     []string{"add task: category=无; priority=2; summary=核对十二月发票"},
			solution: []string{"add-task", "--set", "事项=核对十二月发票", "--set", "优先级=高"},
		},
		task{
			name: "routine-roundup-phone", program: roundup(""), routines: "roundup",
			words:    "pnovak has moved desks and can now be reached on 2274, so please update the tracker.",
			want:     []string{"set user pnovak: phone=2274"},
			solution: []string{"change-phone", "--set", "login=pnovak", "--set", "phone=2274"},
		},
		task{
			name: "routine-remmina-rdp-zh", program: remmina(), chinese: true, routines: "remmina-zh",
			words:    "帮我存一个 Windows 远程桌面连接，叫“门店收银机”，地址 pos2.example.com，用 shouyin 登录。",
			want:     []string{"add connection: name=门店收银机; protocol=RDP; server=pos2.example.com; username=shouyin"},
			solution: []string{"add-rdp", "--set", "名称=门店收银机", "--set", "服务器=pos2.example.com", "--set", "用户名=shouyin"},
		},
		task{
			name: "routine-trac-component", program: trac(""), routines: "trac",
			words:    "We're going to track Catering as a component of its own, and rpatel will look after it.",
			want:     []string{"add component: name=Catering; owner=rpatel"},
			solution: []string{"add-component", "--set", "name=Catering", "--set", "owner=rpatel"},
		},
		task{
			name: "routine-trac-ticket-zh", program: trac(""), chinese: true, routines: "trac-zh",
			words:    "帮我报个问题：三楼饮水机漏水。不太急，优先级选 minor。",
			want:     []string{"add ticket: component=component1; owner=somebody; priority=minor; status=new; summary=三楼饮水机漏水; type=defect"},
			solution: []string{"new-ticket", "--set", "概述=三楼饮水机漏水", "--set", "优先级=minor"},
		},
		task{
			name: "routine-transmission-upload-zh", program: transmission, chinese: true, routines: "transmission-zh",
			words:    "上传太占带宽了，限制到 80 kB/s 吧。",
			want:     []string{"set settings all: speed-limit-up=80; speed-limit-up-enabled=true"},
			solution: []string{"limit-upload", "--set", "速度=80"},
		},
	)
}
