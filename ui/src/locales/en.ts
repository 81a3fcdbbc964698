import app from "../../../locales/en/app.json";
import base from "../../../locales/en/base.json";
import data from "../../../locales/en/data.json";
import documents from "../../../locales/en/documents.json";
import feishu from "../../../locales/en/feishu.json";
import github from "../../../locales/en/github.json";
import memoPlans from "../../../locales/en/memo-plans.json";
import memoImports from "../../../locales/en/memo-imports.json";
import memoReading from "../../../locales/en/memo-reading.json";
import memos from "../../../locales/en/memos.json";
import research from "../../../locales/en/research.json";
import researchScreen from "../../../locales/en/research-screen.json";
import review from "../../../locales/en/review.json";
import reviewFinish from "../../../locales/en/review-finish.json";
import reviewRules from "../../../locales/en/review-rules.json";
import reviewScreen from "../../../locales/en/review-screen.json";
import serve from "../../../locales/en/serve.json";
import services from "../../../locales/en/services.json";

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
