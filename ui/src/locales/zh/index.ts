import app from "./app.json";
import memoReading from "./memo-reading.json";
import memos from "./memos.json";
import research from "./research.json";
import researchScreen from "./research-screen.json";
import review from "./review.json";
import reviewRules from "./review-rules.json";
import reviewScreen from "./review-screen.json";
import services from "./services.json";

export default {
  ...app,
  ...services,
  ...memos,
  ...memoReading,
  ...research,
  ...researchScreen,
  ...review,
  ...reviewRules,
  ...reviewScreen,
};
