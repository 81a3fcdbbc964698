import app from "../../../locales/zh/app.json";
import base from "../../../locales/zh/base.json";
import data from "../../../locales/zh/data.json";
import documents from "../../../locales/zh/documents.json";
import feishu from "../../../locales/zh/feishu.json";
import github from "../../../locales/zh/github.json";
import memoPlans from "../../../locales/zh/memo-plans.json";
import memoImports from "../../../locales/zh/memo-imports.json";
import memoReading from "../../../locales/zh/memo-reading.json";
import memos from "../../../locales/zh/memos.json";
import research from "../../../locales/zh/research.json";
import researchScreen from "../../../locales/zh/research-screen.json";
import review from "../../../locales/zh/review.json";
import reviewFinish from "../../../locales/zh/review-finish.json";
import reviewRules from "../../../locales/zh/review-rules.json";
import reviewScreen from "../../../locales/zh/review-screen.json";
import serve from "../../../locales/zh/serve.json";
import services from "../../../locales/zh/services.json";

export default {
  ...app,
  ...base,
  ...data,
  ...documents,
  ...feishu,
  ...github,
  ...memoPlans,
  ...memoImports,
  ...memoReading,
  ...memos,
  ...research,
  ...researchScreen,
  ...review,
  ...reviewFinish,
  ...reviewRules,
  ...reviewScreen,
  ...serve,
  ...services,
};
